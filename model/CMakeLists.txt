file(GLOB sources CONFIGURE_DEPENDS
     frodo/*.cpp design/*.cpp sim/*.cpp ports/*.cpp blocks/*.cpp control/*.cpp rows/*.cpp array/*.cpp
     peripheral/*.cpp system/*.cpp)
add_library(frodosim STATIC ${sources})
add_library(frodosim::frodosim ALIAS frodosim)
target_include_directories(frodosim PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(frodosim PUBLIC cxx_std_17)
target_compile_options(frodosim PRIVATE -fno-semantic-interposition)
target_link_libraries(frodosim PUBLIC SystemC::systemc PRIVATE OpenSSL::Crypto)

# SystemC's headers take longer to compile than most of these files, so each folder is one unit.
set_target_properties(frodosim PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder design blocks control array peripheral system)
  file(GLOB members ${folder}/*.cpp)
  set_source_files_properties(${members} PROPERTIES UNITY_GROUP ${folder})
endforeach()
file(GLOB members sim/*.cpp ports/*.cpp)
set_source_files_properties(${members} PROPERTIES UNITY_GROUP blocks)
file(GLOB members rows/*.cpp)
set_source_files_properties(${members} PROPERTIES UNITY_GROUP control)

# The package for a user's own platform: `cmake --install`, then `find_package(frodosim)`.
if(NOT SKBUILD)
  include(GNUInstallDirs)
  include(CMakePackageConfigHelpers)
  set(headers ${CMAKE_INSTALL_INCLUDEDIR}/frodosim)
  set(package ${CMAKE_INSTALL_LIBDIR}/cmake/frodosim)
  install(TARGETS frodosim EXPORT frodosim INCLUDES DESTINATION ${headers})
  file(GLOB folders CONFIGURE_DEPENDS frodo design sim ports peripheral system)
  install(DIRECTORY ${folders} DESTINATION ${headers} FILES_MATCHING PATTERN *.hpp PATTERN *.rdl)
  install(FILES control/accelerator.hpp control/job.hpp control/outcome.hpp
          DESTINATION ${headers}/control)
  install(EXPORT frodosim NAMESPACE frodosim:: FILE frodosimTargets.cmake DESTINATION ${package})
  write_basic_package_version_file(frodosimConfigVersion.cmake COMPATIBILITY SameMajorVersion)
  install(FILES ${PROJECT_SOURCE_DIR}/cmake/frodosimConfig.cmake
                ${PROJECT_SOURCE_DIR}/cmake/FindSystemC.cmake
                ${CMAKE_CURRENT_BINARY_DIR}/frodosimConfigVersion.cmake DESTINATION ${package})
endif()

# The CPU and the board, which only the Python extension uses.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS platform/*.cpp)
add_library(frodosim_platform STATIC EXCLUDE_FROM_ALL ${sources})
set_target_properties(frodosim_platform PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(frodosim_platform PUBLIC ${PROJECT_SOURCE_DIR}/firmware
                                                    ${PROJECT_SOURCE_DIR}/rtl/vp)
target_link_libraries(frodosim_platform PUBLIC frodosim PRIVATE ${CMAKE_DL_LIBS})
