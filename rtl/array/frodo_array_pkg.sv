// What a step of the array engine is, and the facts of FrodoKEM that its blocks share.
//
// An element is 16 bits, and a word is WORD elements. Byte i of a word is bits [8*i +: 8]. Names
// are written `frodo_array_pkg::name` in full, since Yosys cannot import.
package frodo_array_pkg;
  // No module uses all of these.
  /* verilator lint_off UNUSEDPARAM */
  localparam logic [1:0] KEYGEN = 0, ENCAPS = 1, DECAPS = 2, WIPE = 3;
  localparam logic [1:0] N640 = 0, N976 = 1, N1344 = 2;

  localparam int SHAKE128_BITS = 1344, SHAKE256_BITS = 1088;
  localparam int DIGITS_BITS = 6;  // An entry of S, as the lanes take it.

  // The fields of a step.
  localparam logic [1:0] MOVE = 0, AS = 1, SA = 2, SMALL_PRODUCT = 3;
  localparam logic [1:0] NOTHING = 0, INPUT = 1, STRINGS = 2, SQUEEZE = 3;
  localparam logic [1:0] RAW = 0, PACKED = 1, MESSAGE = 2, SAMPLED = 3;
  localparam logic [3:0] SECRET = 0, SEED_SE = 1, SALT = 2, SEED_A = 3, PACKED_SQUARE = 4;
  localparam logic [3:0] SQUARE = 5, MATRIX = 6, LONGEST_ROW = 7, ALL_STRINGS = 8;
  /* verilator lint_on UNUSEDPARAM */

  typedef struct packed {
    logic [1:0] kind;
    logic [3:0] length;
    logic       salted_only;
    logic       last;
    // Where a slot's elements come from.
    logic [1:0] source;
    logic [3:0] source_string;  // Its place in `strings`, in units of 32 bytes.
    logic [1:0] source_format;
    // What they meet: the result is new + old, new - old, or either alone.
    logic       square;         // C, and not X.
    logic       by_columns;
    logic       all_rows;       // A slot is a whole word of the memory.
    logic       uses_old;
    logic       subtracts;
    logic       chooses;        // New after a mismatch, and otherwise old.
    logic       tests;          // An old element that is not zero is a mismatch.
    // Where the result goes.
    logic       to_sums;
    logic       to_s;
    logic [1:0] sink_format;
    logic       to_hash;
    logic       to_output;
    logic       to_seed_a;
    logic       to_string;
    logic [3:0] sink_string;
    // What core 0 does as the step starts.
    logic       begins_hash;
    logic       with_domain;    // The byte 0x5F or 0x96 goes first.
    logic       pads;
  } step_t;

  function automatic logic [10:0] n_of(input logic [1:0] level);
    n_of = level[1] ? 11'd1344 : level[0] ? 11'd976 : 11'd640;
  endfunction

  // n - back, with no subtractor where `back` is a constant.
  function automatic logic [10:0] column_from_end(input logic [1:0] level, input int back);
    column_from_end = level[1] ? 11'(1344 - back) : level[0] ? 11'(976 - back) : 11'(640 - back);
  endfunction

  // The bits that an element takes in a stream of bytes.
  function automatic logic [4:0] bits_of(input logic [1:0] format, input logic [1:0] level);
    if (format == MESSAGE) bits_of = level[1] ? 5'd4 : level[0] ? 5'd3 : 5'd2;
    else bits_of = format == PACKED && level == N640 ? 5'd15 : 5'd16;
  endfunction

  // The width of a counter from 0 to count - 1.
  function automatic int index_bits(input int count);
    index_bits = count > 1 ? $clog2(count) : 1;
  endfunction
endpackage
