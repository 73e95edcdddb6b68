/* Code, then data, from the bottom of RAM; the stack grows down from its top. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

MEMORY { ram : ORIGIN = 0x80000000, LENGTH = 4M }
PHDRS { code PT_LOAD FLAGS(5); data PT_LOAD FLAGS(6); }

SECTIONS {
  .text : { KEEP(*(.text.start)) *(.text .text.*) } > ram :code
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > ram :code

  /* Data starts on a page of its own: stores to a page with code in it simulate slowly. */
  .data : ALIGN(4096) {
    *(.data .data.*)
    __global_pointer$ = . + 0x800;
    *(.sdata .sdata.*)
  } > ram :data
  .bss (NOLOAD) : ALIGN(4) {
    __bss_start = .;
    *(.sbss .sbss.* .bss .bss.* COMMON)
    . = ALIGN(4);
    __bss_end = .;
  } > ram :data
  .caller_buffers (NOLOAD) : { *(.caller_buffers) } > ram :data

  __stack_top = ORIGIN(ram) + LENGTH(ram);
  /DISCARD/ : { *(.eh_frame) }
}
