file(GLOB sources CONFIGURE_DEPENDS
     frodo/*.cpp design/*.cpp sim/*.cpp blocks/*.cpp control/*.cpp peripheral/*.cpp)
add_library(frodosim STATIC ${sources})
add_library(frodosim::frodosim ALIAS frodosim)
target_include_directories(frodosim PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(frodosim PUBLIC cxx_std_17)
target_compile_options(frodosim PRIVATE -fno-semantic-interposition)
target_link_libraries(frodosim PUBLIC SystemC::systemc PRIVATE OpenSSL::Crypto)

# SystemC's headers take longer to compile than most of these files, so each folder is one unit.
set_target_properties(frodosim PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder design blocks control)
  file(GLOB members ${folder}/*.cpp)
  set_source_files_properties(${members} PROPERTIES UNITY_GROUP ${folder})
endforeach()
