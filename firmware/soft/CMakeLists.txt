# The software baseline's bundled programs: one implementation, given different budgets.
set(sources aes.c crypto_kem.c encrypt.c keccak.c keygen.c matrix_a.c scheme.c settings.c shake.c
            soft.c)
# Scheduling before register allocation makes Keccak and the products spill.
set(options -fno-schedule-insns -DSOFT_WIPE_MARGIN_BYTES=0)

add_firmware(soft SOURCES ${sources} OPTIONS ${options})
foreach(kb 16 8 4)
  math(EXPR bytes "${kb} * 1024")
  add_firmware(soft-${kb}k SOURCES ${sources} OPTIONS ${options} -DSOFT_BUDGET_BYTES=${bytes})
endforeach()
