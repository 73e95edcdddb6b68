file(GLOB sources CONFIGURE_DEPENDS
     frodo/*.cpp design/*.cpp sim/*.cpp blocks/*.cpp control/*.cpp peripheral/*.cpp)
add_library(frodosim STATIC ${sources})
add_library(frodosim::frodosim ALIAS frodosim)
target_include_directories(frodosim PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(frodosim PUBLIC cxx_std_17)
target_compile_options(frodosim PRIVATE -fno-semantic-interposition)
target_link_libraries(frodosim PUBLIC SystemC::systemc PRIVATE OpenSSL::Crypto)
