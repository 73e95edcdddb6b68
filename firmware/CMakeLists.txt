# The bundled programs, cross-compiled for the virtual prototype. Without the compiler they are left
# out, and `frodosim vp` says what to install.
find_program(FRODOSIM_RISCV_GCC NAMES riscv64-unknown-elf-gcc riscv32-unknown-elf-gcc
                                      riscv-none-elf-gcc riscv64-elf-gcc)
set(FIRMWARE_DIR ${CMAKE_CURRENT_SOURCE_DIR})
file(GLOB_RECURSE FIRMWARE_HEADERS CONFIGURE_DEPENDS *.h)

add_custom_target(firmware ALL)

# add_firmware(NAME SOURCES file... [MAIN file] [OPTIONS flag...]) builds NAME.elf from the sources,
# the board, and MAIN or else programs/demo.c. Options come last, so they can override -O2.
function(add_firmware name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MAIN" "SOURCES;OPTIONS")
  if(NOT arg_MAIN)
    set(arg_MAIN ${FIRMWARE_DIR}/programs/demo.c)
  endif()
  if(NOT FRODOSIM_RISCV_GCC)
    return()
  endif()
  set(board ${FIRMWARE_DIR}/board)
  set(sources ${board}/start.S ${board}/board.c ${board}/string.c)
  foreach(source IN LISTS arg_MAIN arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND sources ${source})
  endforeach()
  set(elf ${PROJECT_BINARY_DIR}/firmware/${name}.elf)
  add_custom_command(
    OUTPUT ${elf}
    COMMAND ${FRODOSIM_RISCV_GCC} -march=rv32im -mabi=ilp32 -misa-spec=2.2 -ffreestanding -nostdlib
            -std=c11 -O2 -g -Wall -Wextra -ffunction-sections -fdata-sections -Wl,--gc-sections
            -fdebug-prefix-map=${FIRMWARE_DIR}=.
            -I${board} -I${FIRMWARE_DIR}/kem -I${FIRMWARE_DIR}/driver -T ${board}/link.ld
            ${arg_OPTIONS} ${sources} -lgcc -o ${elf}
    DEPENDS ${sources} ${FIRMWARE_HEADERS} ${board}/link.ld
    WORKING_DIRECTORY ${FIRMWARE_DIR}
    COMMENT "Building firmware ${name}"
    VERBATIM)
  add_custom_target(firmware-${name} DEPENDS ${elf})
  add_dependencies(firmware firmware-${name})
  if(SKBUILD)
    install(FILES ${elf} DESTINATION frodosim/_firmware COMPONENT python)
  endif()
endfunction()

set(driver driver/frodo.c driver/crypto_kem.c driver/port.c)
add_firmware(kem SOURCES programs/kem.c ${driver})
add_firmware(kem-polled SOURCES programs/kem.c ${driver} OPTIONS -DFRODO_POLLED)
add_firmware(kem-all MAIN programs/all_sets.c SOURCES ${driver})
add_subdirectory(soft)

if(SKBUILD)  # for users to copy, and for gdb to show
  install(DIRECTORY ./ DESTINATION frodosim/_firmware COMPONENT python
          PATTERN CMakeLists.txt EXCLUDE)
endif()
