// A Keccak core's state and output register. frodo_array_sponge says what it does in each cycle.
module frodo_array_keccak #(
    parameter int WORD    = 4,
    parameter int ABSORBS = 0   // Without, it only makes rows of A, and needs no multiplexer.
) (
    input  logic               clk_i,
    input  logic               clear_i,
    input  logic               seed_i,     // The state becomes the padded `row_i` and `seed_a_i`.
    input  logic [       10:0] row_i,
    input  logic [      127:0] seed_a_i,
    input  logic               absorb_i,
    input  logic [     1343:0] block_i,
    input  logic               permute_i,
    input  logic [        4:0] round_i,
    input  logic               load_i,     // The output register takes the state.
    input  logic [        6:0] index_i,
    output logic [16*WORD-1:0] word_o
);
  localparam int RATE = frodo_array_pkg::SHAKE128_BITS;
  localparam int SEED_BITS = 16 + 128;

  logic [1599:0] state_q, permuted, state_d, fresh;
  logic [RATE-1:0] output_q;

  frodo_keccak_rounds #(.THETA_APART(1)) round (
      .step(round_i), .state_in(state_q), .state_out(permuted)
  );

  // Written so that all but the seed's own bits come from a register's synchronous reset.
  assign fresh = {
    {(1600 - RATE) {1'b0}}, seed_i, {(RATE - SEED_BITS - 6) {1'b0}}, {5{seed_i}},
    {seed_a_i, 16'(row_i)} & {SEED_BITS{seed_i}}
  };
  assign state_d = {
    permuted[1599:RATE], ABSORBS != 0 && absorb_i ? state_q[RATE-1:0] ^ block_i : permuted[RATE-1:0]
  };

  always_ff @(posedge clk_i) begin
    if (clear_i || seed_i) begin
      state_q <= fresh;
    end else begin
      if (permute_i || absorb_i) state_q[RATE-1:0] <= state_d[RATE-1:0];
      if (permute_i) state_q[1599:RATE] <= state_d[1599:RATE];
    end
    if (load_i) output_q <= state_q[RATE-1:0];
  end

  frodo_array_select #(.WIDTH(16 * WORD), .COUNT(84 / WORD)) select (
      .words_i(output_q), .index_i(index_i[$clog2(84/WORD)-1:0]), .word_o
  );

  logic unused;
  assign unused = ^index_i;
endmodule
