# Provides SystemC::systemc, from a user's own build or from the system's package.
# Not from CMake's registry, which any build tree of SystemC enters, finished or not.
find_package(SystemCLanguage CONFIG QUIET HINTS $ENV{SYSTEMC_HOME} NO_CMAKE_PACKAGE_REGISTRY)
if(TARGET SystemC::systemc)
  set(SystemC_FOUND TRUE)
  return()
endif()

find_path(SystemC_INCLUDE_DIR systemc.h HINTS $ENV{SYSTEMC_HOME}/include)
find_library(SystemC_LIBRARY systemc HINTS $ENV{SYSTEMC_HOME}
             PATH_SUFFIXES lib lib64 lib-linux64 lib-linuxaarch64)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(
  SystemC REQUIRED_VARS SystemC_LIBRARY SystemC_INCLUDE_DIR
  REASON_FAILURE_MESSAGE
    "Install libsystemc-dev, or set SYSTEMC_HOME to SystemC 2.3.4 or later, built as C++17.")
if(SystemC_FOUND)
  add_library(SystemC::systemc UNKNOWN IMPORTED)
  set_target_properties(SystemC::systemc PROPERTIES
    IMPORTED_LOCATION ${SystemC_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${SystemC_INCLUDE_DIR})
endif()
