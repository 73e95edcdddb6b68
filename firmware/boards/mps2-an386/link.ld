/* Code, then data; the stack grows down from the top of RAM. Data is loaded in place. */
ENTRY(_start)

MEMORY {
  code : ORIGIN = 0x00000000, LENGTH = 0x400000
  ram : ORIGIN = 0x20000000, LENGTH = 0x400000
}
PHDRS { code PT_LOAD FLAGS(5); data PT_LOAD FLAGS(6); }

SECTIONS {
  .text : { KEEP(*(.text.start)) *(.text .text.*) } > code :code
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > code :code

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
  /DISCARD/ : { *(.eh_frame .ARM.exidx*) }
}
