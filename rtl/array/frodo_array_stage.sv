// One stage of the array: it holds a tile of S, and adds its products with a word of A to the sums.
//
// A lane of logic keeps a sum for each digit of s = d0 + 5 d1, so a cycle has only one addition.
// A DSP keeps one, and takes it a cycle later, after its product. A signal's digit says how many
// cycles after its beat it reaches stage 0.
module frodo_array_stage #(
    parameter int WORD      = 4,
    parameter int DSP_LANES = 0,
    localparam int SUMS_BITS = 128 * WORD * (DSP_LANES != 0 ? 1 : 2)
) (
    input  logic                 clk_i,
    input  logic                 enable_i,
    input  logic [  16*WORD-1:0] word1_i,
    input  logic                 load2_i,
    input  logic [  48*WORD-1:0] tile2_i,
    input  logic [SUMS_BITS-1:0] sums_i,
    output logic [SUMS_BITS-1:0] sums_o
);
  localparam int DIGITS = frodo_array_pkg::DIGITS_BITS;

  logic [16*WORD-1:0] word_q;
  logic [48*WORD-1:0] tile_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) word_q <= word1_i;
    if (load2_i) tile_q <= tile2_i;
  end

  for (genvar e = 0; e < WORD; e++) begin : g_element
    logic [15:0] a_q;
    always_ff @(posedge clk_i) a_q <= word_q[16*e+:16];

    if (DSP_LANES != 0) begin : g_dsp
      for (genvar r = 0; r < 8; r++) begin : g_row
        localparam int LANE = WORD * r + e;
        logic [15:0] product_q;
        always_ff @(posedge clk_i) product_q <= 16'($signed(a_q) * $signed(tile_q[DIGITS*LANE+:5]));
        assign sums_o[16*LANE+:16] = sums_i[16*LANE+:16] + product_q;

        logic unused;
        assign unused = tile_q[DIGITS*LANE+5];
      end
    end else begin : g_logic
      logic [15:0] five_a_q;  // Made once for the eight rows.
      always_ff @(posedge clk_i) five_a_q <= word_q[16*e+:16] + (word_q[16*e+:16] << 2);

      for (genvar r = 0; r < 8; r++) begin : g_row
        localparam int LANE = WORD * r + e, HIGH = 8 * WORD + LANE;
        frodo_array_digit low (
            .a_i(a_q), .digit_i(tile_q[DIGITS*LANE+:3]), .sum_i(sums_i[16*LANE+:16]),
            .sum_o(sums_o[16*LANE+:16])
        );
        frodo_array_digit high (
            .a_i(five_a_q), .digit_i(tile_q[DIGITS*LANE+3+:3]), .sum_i(sums_i[16*HIGH+:16]),
            .sum_o(sums_o[16*HIGH+:16])
        );
      end
    end
  end
endmodule
