// The Keccak and AES cores. They make the rows of A, and Keccak core 0 hashes too.
//
// Core c does what core 0 did c cycles before, so one controller serves them all.
module frodo_array_generator #(
    parameter int WORD       = 4,
    parameter int CORES      = 1,
    parameter int AES_CORES  = 1,
    parameter int SHAKE_ROWS = 1
) (
    input logic                   clk_i,
    input logic                   rst_i,
    input logic                   keygen_i,
    input logic                   wiping_i,
    input logic [            1:0] level_i,
    input logic                   aes_i,
    input frodo_array_pkg::step_t step_i,
    input logic                   first_i,

    input  logic               give_i,  // From the mover.
    input  logic [16*WORD-1:0] word_i,
    output logic               hash_full_o,
    output logic               offered_o,
    input  logic               squeeze_i,

    output logic                     valid_o,  // A word of A.
    input  logic                     ready_i,
    input  logic                     last_word_i,
    output logic [16*WORD*CORES-1:0] words_o   // Row c's, c + 1 cycles after it is taken.
);
  localparam int BITS = 16 * WORD;

  logic [1343:0] block;
  logic [127:0] seed_a_q;
  logic [BITS*CORES-1:0] aes_words;
  logic rows, by_shake, by_aes, aes_valid, clear, padded, absorb;

  assign rows = step_i.kind == frodo_array_pkg::AS || step_i.kind == frodo_array_pkg::SA;
  assign by_shake = SHAKE_ROWS != 0 && rows && !(AES_CORES != 0 && aes_i);
  assign by_aes = AES_CORES != 0 && rows && !by_shake;
  assign clear = first_i && step_i.begins_hash;
  assign valid_o = by_aes ? aes_valid : by_shake && offered_o;

  always_ff @(posedge clk_i) if (give_i && step_i.to_seed_a) seed_a_q <= {word_i, seed_a_q[127:BITS]};

  frodo_array_absorber #(.WORD(WORD)) absorber (
      .clk_i, .rst_i, .shake256_i(level_i != frodo_array_pkg::N640), .clear_i(clear),
      .with_domain_i(step_i.with_domain), .domain_i(keygen_i ? 8'h5f : 8'h96),
      .hashing_i(step_i.to_hash), .write_i(give_i && step_i.to_hash), .word_i,
      .pad_i(first_i && step_i.pads), .full_o(hash_full_o), .padded_o(padded), .block_o(block),
      .absorb_i(absorb)
  );

  for (genvar c = 0; c < CORES; c++) begin : g_row
    logic [BITS-1:0] squeezed, word_q;
    logic [10:0] row;
    logic [6:0] index;
    logic [4:0] round;
    logic seed, permute, load, take;

    if (c == 0) begin : g_first
      assign take = squeeze_i || (valid_o && ready_i);
      frodo_array_sponge #(.WORD(WORD), .CORES(CORES)) sponge (
          .clk_i, .rst_i, .level_i, .clear_i(clear), .rows_i(by_shake), .first_i,
          .full_i(hash_full_o), .padded_i(padded), .offered_o, .take_i(take && !by_aes),
          .row_ends_i(last_word_i), .seed_o(seed), .row_o(row), .absorb_o(absorb),
          .permute_o(permute), .round_o(round), .load_o(load), .index_o(index)
      );
    end else begin : g_later
      always_ff @(posedge clk_i) begin
        take <= rows && g_row[c-1].take;
        seed <= g_row[c-1].seed;
        permute <= by_shake && g_row[c-1].permute;
        load <= by_shake && g_row[c-1].load;
        if (by_shake) begin
          row <= g_row[c-1].row + 11'd1;
          round <= g_row[c-1].round;
          index <= g_row[c-1].index;
        end
      end
    end

    // Only core 0 ever holds a secret.
    logic wipe;
    assign wipe = c == 0 && wiping_i;

    if (c == 0 || SHAKE_ROWS != 0) begin : g_keccak
      frodo_array_keccak #(.WORD(WORD), .ABSORBS(c == 0 ? 1 : 0)) keccak (
          .clk_i, .clear_i(c == 0 && clear), .seed_i(seed), .row_i(row), .seed_a_i(seed_a_q),
          .absorb_i(c == 0 && absorb), .block_i(block), .permute_i(permute), .round_i(round),
          .load_i(load || wipe), .index_i(index), .word_o(squeezed)
      );
    end else begin : g_no_keccak
      assign squeezed = aes_words[BITS*c+:BITS];
      logic unused;
      assign unused = ^{row, index, round, seed, permute, load};
    end

    always_ff @(posedge clk_i) if (take || wipe) word_q <= by_aes ? aes_words[BITS*c+:BITS] : squeezed;
    assign words_o[BITS*c+:BITS] = word_q;
  end

  if (AES_CORES != 0) begin : g_aes
    frodo_array_aes #(.WORD(WORD), .CORES(CORES), .AES_CORES(AES_CORES)) aes (
        .clk_i, .rst_i, .level_i, .start_i(first_i && by_aes),
        .ring_i(step_i.kind == frodo_array_pkg::AS), .key_i(seed_a_q), .valid_o(aes_valid),
        .words_o(aes_words)
    );
  end else begin : g_no_aes
    assign aes_valid = 1'b0;
    assign aes_words = '0;
  end

  logic unused;
  assign unused = ^step_i;

`ifndef SYNTHESIS
  always @(posedge clk_i) if (!rst_i) AesNeverWaits : assert (!aes_valid || ready_i);
`endif
endmodule
