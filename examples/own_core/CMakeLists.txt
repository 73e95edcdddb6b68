# The accelerator around a user's own Keccak core. Copy this folder anywhere.
cmake_minimum_required(VERSION 3.20)
project(own_core LANGUAGES CXX)

find_package(frodosim 0.1 REQUIRED)
add_executable(own_core main.cpp)
target_link_libraries(own_core PRIVATE frodosim::frodosim)
