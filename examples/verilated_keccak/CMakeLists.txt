# The model around a Verilated Keccak core. Copy this folder anywhere, and give RTL the folder that
# `frodosim rtl` wrote: cmake -B build -DRTL=/path/to/it -DCMAKE_PREFIX_PATH=/where/frodosim/is
cmake_minimum_required(VERSION 3.20)
project(verilated_keccak LANGUAGES CXX)

find_package(frodosim 0.1 REQUIRED)
find_package(verilator REQUIRED)
if(NOT EXISTS "${RTL}/shake_core.sv")
  message(FATAL_ERROR "Give -DRTL=FOLDER, the full path of a folder from `frodosim rtl`.")
endif()

add_executable(verilated_keccak main.cpp)
target_link_libraries(verilated_keccak PRIVATE frodosim::frodosim)
verilate(verilated_keccak SYSTEMC TOP_MODULE keccak_sponge PREFIX Vkeccak_sponge
         INCLUDE_DIRS "${RTL}" "${RTL}/common" SOURCES "${RTL}/frodo_pkg.sv" keccak_sponge.sv)
