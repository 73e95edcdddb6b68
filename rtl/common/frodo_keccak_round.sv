// One round of Keccak-f[1600]: theta, rho, pi, chi and iota (FIPS 202, section 3.2).
//
// Keeping the hierarchy lets synthesis map it once, however far the rounds are unrolled.
(* keep_hierarchy *)
module frodo_keccak_round #(
    // Make theta's 320 bits on their own. Each bit of the result is then one 6-input LUT.
    parameter int THETA_APART = 0
) (
    input  logic [   6:0] iota,      // Bit j is bit 2^j - 1 of the round constant.
    input  logic [1599:0] state_in,
    output logic [1599:0] state_out
);
  // Rho's rotation of lane (x, y): the triangular numbers, along pi's walk over the lanes.
  function automatic int rotation(input int lane);
    int x, y, next_y;
    rotation = 0;
    x = 1;
    y = 0;
    for (int t = 0; t < 24; t++) begin
      if (x + 5 * y == lane) rotation = (t + 1) * (t + 2) / 2 % 64;
      next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    end
  endfunction

  logic [ 319:0] columns, parity, pairs, thetas;
  logic [1599:0] moved;
  logic [  63:0] round_constant;

  always_comb begin
    round_constant = '0;
    for (int j = 0; j < 7; j++) round_constant[(1<<j)-1] = iota[j];
  end

  assign columns = state_in[0+:320] ^ state_in[320+:320] ^ state_in[640+:320] ^
      state_in[960+:320] ^ state_in[1280+:320];

  if (THETA_APART != 0) begin : g_apart
    frodo_boundary #(.WIDTH(320)) after_parity (.value_i(columns), .value_o(parity));
    frodo_boundary #(.WIDTH(320)) after_theta (.value_i(pairs), .value_o(thetas));
  end else begin : g_merged
    assign parity = columns;
    assign thetas = pairs;
  end

  for (genvar x = 0; x < 5; x++) begin : g_column
    logic [63:0] right, theta;
    assign right = parity[64*((x+1)%5)+:64];
    assign pairs[64*x+:64] = parity[64*((x+4)%5)+:64] ^ {right[62:0], right[63]};
    assign theta = thetas[64*x+:64];

    for (genvar y = 0; y < 5; y++) begin : g_lane
      localparam int LANE = x + 5 * y;
      localparam int RHO = rotation(LANE);
      localparam int PI = y + 5 * ((2 * x + 3 * y) % 5);
      logic [63:0] mixed, chi;

      assign mixed = state_in[64*LANE+:64] ^ theta;
      assign moved[64*PI+:64] = (mixed << RHO) | (mixed >> ((64 - RHO) % 64));
      assign chi =
          moved[64*LANE+:64] ^ (~moved[64*((x+1)%5+5*y)+:64] & moved[64*((x+2)%5+5*y)+:64]);
      assign state_out[64*LANE+:64] = LANE == 0 ? chi ^ round_constant : chi;
    end
  end
endmodule
