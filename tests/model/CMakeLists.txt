find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(model_tests ${sources})
target_link_libraries(model_tests PRIVATE frodosim GTest::gtest OpenSSL::Crypto)
# One unit, not optimised: these take far longer to compile than to run.
set_target_properties(model_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(model_tests PRIVATE -O0)
# A process for each: after SystemC's threads, ASan has lost the main stack and reports false faults.
gtest_discover_tests(model_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)
