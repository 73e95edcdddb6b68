# The bundled programs, cross-compiled for each board. A board whose compiler is missing is left
# out, and `frodosim vp` says what to install.
find_program(FRODOSIM_RISCV_GCC NAMES riscv64-unknown-elf-gcc riscv32-unknown-elf-gcc
                                      riscv-none-elf-gcc riscv64-elf-gcc)
find_program(FRODOSIM_ARM_GCC arm-none-eabi-gcc)
set(FIRMWARE_DIR ${CMAKE_CURRENT_SOURCE_DIR})
file(GLOB_RECURSE FIRMWARE_HEADERS CONFIGURE_DEPENDS *.h *.ld)

add_custom_target(firmware ALL)

# cross_compile(OUTPUT SOURCES file... [OPTIONS flag...]) runs the present board's compiler.
function(cross_compile output)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  list(TRANSFORM arg_SOURCES PREPEND ${FIRMWARE_DIR}/ REGEX "^[^/]")
  cmake_path(RELATIVE_PATH output BASE_DIRECTORY ${PROJECT_BINARY_DIR} OUTPUT_VARIABLE shown)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${compiler} -ffreestanding -nostdlib -std=c11 -O2 -g -Wall -Wextra -ffunction-sections
            -fdata-sections -fdebug-prefix-map=${FIRMWARE_DIR}=. -include ${board_files}/memory_map.h
            -Iboard -Ikem -Idriver -Isoft ${arg_SOURCES} ${arg_OPTIONS} -o ${output}
    DEPENDS ${arg_SOURCES} ${FIRMWARE_HEADERS}
    WORKING_DIRECTORY ${FIRMWARE_DIR}
    COMMENT "Building ${shown}"
    VERBATIM)
endfunction()

# add_firmware(NAME SOURCES file... [OPTIONS flag...]) links NAME.elf for the present board.
function(add_firmware name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  cross_compile(${built}/${name}.elf SOURCES ${built}/board.o ${arg_SOURCES}
                OPTIONS ${arg_OPTIONS} -T ${board_files}/link.ld -Wl,--gc-sections -lgcc)
  set(programs ${programs} ${built}/${name}.elf PARENT_SCOPE)
endfunction()

# add_board(NAME FOLDER COMPILER flag...). FOLDER has the board's memory_map.h and link.ld.
function(add_board board folder gcc)
  if(NOT gcc)
    return()
  endif()
  set(compiler ${gcc} ${ARGN})
  set(board_files ${FIRMWARE_DIR}/${folder})
  string(REGEX REPLACE "^/basic$" "" subfolder /${board})
  set(built ${PROJECT_BINARY_DIR}/firmware${subfolder})
  file(MAKE_DIRECTORY ${built})
  cross_compile(${built}/board.o SOURCES board/start.S board/board.c board/string.c OPTIONS -r)

  cross_compile(${built}/driver.o SOURCES driver/frodo.c driver/crypto_kem.c OPTIONS -r)
  set(driver ${built}/driver.o driver/port.c)
  add_firmware(kem SOURCES programs/demo.c programs/kem.c ${driver})
  add_firmware(kem-polled SOURCES programs/demo.c programs/kem.c ${driver} OPTIONS -DFRODO_POLLED)
  add_firmware(kem-all SOURCES programs/all_sets.c ${driver})

  # One implementation, given different budgets. Scheduling before register allocation would make
  # Keccak and the products spill.
  file(GLOB soft CONFIGURE_DEPENDS soft/*.[cS])
  list(FILTER soft EXCLUDE REGEX crypto_kem.c$)
  cross_compile(${built}/soft.o SOURCES programs/demo.c programs/soft.c ${soft}
                OPTIONS -r -fno-schedule-insns -DSOFT_FRAME_MARGIN_BYTES=0)
  set(soft SOURCES ${built}/soft.o soft/crypto_kem.c)
  add_firmware(soft ${soft})
  add_firmware(soft-16k ${soft} OPTIONS -DSOFT_BUDGET_BYTES=16384)
  add_firmware(soft-8k ${soft} OPTIONS -DSOFT_BUDGET_BYTES=8192)
  add_firmware(soft-4k ${soft} OPTIONS -DSOFT_BUDGET_BYTES=4096)
  add_firmware(soft-4k-tweaked ${soft} OPTIONS -DSOFT_BUDGET_BYTES=4096 -DSOFT_TWEAKED=1)

  add_custom_target(firmware-${board} DEPENDS ${programs})
  add_dependencies(firmware firmware-${board})
  if(SKBUILD)
    install(FILES ${programs} DESTINATION frodosim/_firmware${subfolder} COMPONENT python)
  endif()
endfunction()

set(ilp32 -mabi=ilp32 -misa-spec=2.2)
add_board(basic board ${FRODOSIM_RISCV_GCC} -march=rv32im ${ilp32})
add_board(virt boards/virt ${FRODOSIM_RISCV_GCC} -march=rv32imac ${ilp32})
add_board(mps2-an386 boards/mps2-an386 ${FRODOSIM_ARM_GCC} -mcpu=cortex-m4 -mthumb)

if(SKBUILD)  # for users to copy, and for gdb to show
  install(DIRECTORY ./ DESTINATION frodosim/_firmware COMPONENT python
          PATTERN CMakeLists.txt EXCLUDE)
endif()
