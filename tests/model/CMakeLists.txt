find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(model_tests ${sources})
target_link_libraries(model_tests PRIVATE frodosim GTest::gtest OpenSSL::Crypto)
add_test(NAME model COMMAND model_tests)
