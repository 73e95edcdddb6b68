# A user's own SystemC platform around the peripheral. Copy this folder anywhere.
cmake_minimum_required(VERSION 3.20)
project(my_platform LANGUAGES CXX)

find_package(frodosim 0.1 REQUIRED)
add_executable(my_platform main.cpp)
target_link_libraries(my_platform PRIVATE frodosim::frodosim)
