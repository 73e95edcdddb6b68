find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pybind11_add_module(_core NO_EXTRAS ${sources})
target_link_libraries(_core PRIVATE frodosim_platform)
# pybind11's headers take longer to compile than any of these files.
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(SKBUILD)
  set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS _core DESTINATION frodosim COMPONENT python)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs/ DESTINATION frodosim/_configs COMPONENT python)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/rtl/ DESTINATION frodosim/_rtl COMPONENT python)
endif()

# Stored sweeps tell a changed model by this digest. Only module.cpp is rebuilt when it changes.
set(model ${PROJECT_SOURCE_DIR}/model)
file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS ${model}/*.cpp ${model}/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${model_sources})
foreach(source IN LISTS model_sources)
  file(SHA256 ${source} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
set_source_files_properties(module.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS FRODOSIM_MODEL_DIGEST="${digest}")
