# The software baseline's bundled programs: one implementation, given different budgets.
function(add_soft name)
  # Scheduling before register allocation makes Keccak and the products spill.
  add_firmware(${name}
    SOURCES aes.c crypto_kem.c encrypt.c keccak.c keygen.c matrix_a.c scheme.c settings.c shake.c
            soft.c ../programs/soft.c
    OPTIONS -I${CMAKE_CURRENT_SOURCE_DIR} -fno-schedule-insns -DSOFT_FRAME_MARGIN_BYTES=0 ${ARGN})
endfunction()

add_soft(soft)
add_soft(soft-16k -DSOFT_BUDGET_BYTES=16384)
add_soft(soft-8k -DSOFT_BUDGET_BYTES=8192)
add_soft(soft-4k -DSOFT_BUDGET_BYTES=4096)
add_soft(soft-4k-tweaked -DSOFT_BUDGET_BYTES=4096 -DSOFT_TWEAKED=1)
