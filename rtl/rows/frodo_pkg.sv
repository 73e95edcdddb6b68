// The types and constants that the blocks share, and the facts of FrodoKEM that they need.
//
// An element is 16 bits. A word is LANES elements, and an octet is 8. Byte i of a byte string is
// bits [8*i +: 8]. Names are written `frodo_pkg::name` in full, since Yosys cannot import.
package frodo_pkg;
  // No module uses all of these.
  /* verilator lint_off UNUSEDPARAM */

  // The host's encodings of an operation, and of a parameter set's n.
  localparam logic [1:0] KEYGEN = 0, ENCAPS = 1, DECAPS = 2;
  localparam logic [1:0] N640 = 0, N976 = 1, N1344 = 2;

  // What the host can move while the accelerator is idle: registers, then matrices.
  localparam logic [3:0] ITEM_S = 0, ITEM_SEED_SE = 1, ITEM_Z = 2, ITEM_SEED_A = 3;
  localparam logic [3:0] ITEM_PKH = 4, ITEM_U = 5, ITEM_SALT = 6, ITEM_SS = 7;
  localparam logic [3:0] ITEM_B = 8, ITEM_S_TRANSPOSED = 9, ITEM_B_PRIME = 10, ITEM_C = 11;

  // Values of the parameter RESULT_RAM.
  localparam int TWO_SINGLE_PORT = 0, DUAL_PORT = 1, SINGLE_PORT = 2;

  // The ports of a word_memory.
  localparam int ONE_PORT = 0, READ_AND_WRITE_PORTS = 1, EXTRA_READ_PORT = 2;

  // From a beat to its products: the RAMs, the operand registers and the product registers.
  localparam int PRODUCT_CYCLES = 3;

  localparam int MAX_N = 1344;
  localparam int SHAKE128_BYTES = 168, SHAKE256_BYTES = 136;
  localparam int BLOCK_BITS = 8 * SHAKE128_BYTES;

  // The memories, a bit each, so that one access can go to several.
  typedef logic [8:0] memories_t;
  localparam logic [8:0] NOWHERE = 9'h000;
  localparam logic [8:0] S = 9'h001, E = 9'h002, E_DOUBLE_PRIME = 9'h004;
  localparam logic [8:0] RESULT0 = 9'h008, RESULT1 = 9'h010, B_PRIME = 9'h020;
  localparam logic [8:0] PUBLIC_KEY = 9'h040, SECRET_KEY = 9'h080, CIPHERTEXT = 9'h100;

  // Some lanes of one word of a matrix. A word_memory goes by `address`, and a banked_memory by
  // `row` and `word`.
  typedef struct packed {
    logic [10:0] address;   // The word, counted from the start of the matrix.
    logic [2:0]  row;
    logic [7:0]  word;      // The word, counted from the start of the row.
    logic [7:0]  lane;      // The first lane,
    logic [7:0]  end_lane;  // and the one after the last.
  } place_t;
  localparam int PLACE_BITS = 38;

  // A block's read or write in this cycle: {memories_t, place_t}.
  localparam int ACCESS_BITS = 9 + PLACE_BITS;
  typedef logic [ACCESS_BITS-1:0] access_t;

  // The steps of the three operations, a bit each. controller.sv puts them in order.
  typedef struct packed {
    logic clear_sums;
    logic multiply_bs;
    logic subtract;
    logic decode;
    logic hash_pk;
    logic make_seeds;
    logic sample;
    logic make_rows;
    logic encode;
    logic multiply_a;
    logic hash_new_pk;
    logic copy_b_prime;
    logic copy_e_double_prime;
    logic multiply_sb;
    logic compare_c;
    logic compare_b_prime;
    logic hash_b_prime;
    logic hash_ss;
  } steps_t;
  /* verilator lint_on UNUSEDPARAM */

  function automatic int ceil_div(input int a, input int b);
    ceil_div = (a + b - 1) / b;
  endfunction

  // `level` is N640, N976 or N1344.
  function automatic logic [10:0] n_of(input logic [1:0] level);
    n_of = level[1] ? 11'd1344 : level[0] ? 11'd976 : 11'd640;
  endfunction

  // The length of s, u, k, pkh and the shared secret.
  function automatic logic [7:0] secret_bytes(input logic [1:0] level);
    secret_bytes = level[1] ? 8'd32 : level[0] ? 8'd24 : 8'd16;
  endfunction

  // Frodo.Pack on an octet: 15 or 16 bits an element, most significant bit first, into as many
  // bytes.
  function automatic logic [127:0] pack(input logic [127:0] octet, input logic q15);
    logic [127:0] bits;
    bits = '0;
    for (int i = 0; i < 8; i++) begin
      if (q15) bits[127-15*i-:15] = octet[16*i+:15];
      else bits[127-16*i-:16] = octet[16*i+:16];
    end
    for (int i = 0; i < 16; i++) pack[8*i+:8] = bits[127-8*i-:8];
  endfunction

  function automatic logic [127:0] unpack(input logic [127:0] bytes, input logic q15);
    logic [127:0] bits;
    for (int i = 0; i < 16; i++) bits[127-8*i-:8] = bytes[8*i+:8];
    for (int i = 0; i < 8; i++) begin
      unpack[16*i+:16] = q15 ? {1'b0, bits[127-15*i-:15]} : bits[127-16*i-:16];
    end
  endfunction
endpackage
