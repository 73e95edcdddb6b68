# Read by find_package(frodosim). Provides frodosim::frodosim.
include(CMakeFindDependencyMacro)
if(NOT TARGET SystemC::systemc)
  list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
  find_dependency(SystemC)
  list(POP_FRONT CMAKE_MODULE_PATH)
endif()
find_dependency(OpenSSL 3 COMPONENTS Crypto)
include(${CMAKE_CURRENT_LIST_DIR}/frodosimTargets.cmake)
