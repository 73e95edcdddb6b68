// UNROLL rounds of Keccak-f[1600] (FIPS 202, section 3), with no register between them.
//
// Byte i of the state is bits [8*i +: 8], so lane (x, y) is bits [64*(x + 5*y) +: 64]. A
// permutation is 24/UNROLL passes through this module, with `step` counting from 0.
module frodo_keccak_rounds #(
    parameter int UNROLL = 1,
    parameter int THETA_APART = 0  // See frodo_keccak_round.
) (
    input  logic [   4:0] step,
    input  logic [1599:0] state_in,
    output logic [1599:0] state_out
);
  localparam int ROUNDS = 24;

  // Iota changes only bits 2^j - 1 of one lane: 7 bits a round, from an LFSR (algorithm 5).
  function automatic logic [7*ROUNDS-1:0] iota_bits();
    logic [7:0] lfsr;
    lfsr = 8'h01;
    for (int i = 0; i < 7 * ROUNDS; i++) begin
      iota_bits[i] = lfsr[0];
      lfsr = (lfsr << 1) ^ (lfsr[7] ? 8'h71 : 8'h00);
    end
  endfunction
  localparam logic [7*ROUNDS-1:0] IOTA = iota_bits();

  for (genvar i = 0; i < UNROLL; i++) begin : g_round
    logic [1599:0] entering, leaving;
    logic [6:0] iota;

    if (i == 0) begin : g_first
      assign entering = state_in;
    end else begin : g_later
      assign entering = g_round[i-1].leaving;
    end

    always_comb begin
      iota = '0;
      for (int s = 0; s < ROUNDS / UNROLL; s++) if (step == 5'(s)) iota = IOTA[7*(s*UNROLL+i)+:7];
    end

    frodo_keccak_round #(.THETA_APART(THETA_APART)) round (
        .iota,
        .state_in (entering),
        .state_out(leaving)
    );
  end

  assign state_out = g_round[UNROLL-1].leaving;
endmodule
