// One stage of the array: it holds a tile of S, and adds its products with a word of A to the sums.
module frodo_array_stage #(
    parameter int WORD      = 4,
    parameter int DSP_LANES = 0
) (
    input  logic                clk_i,
    input  logic                enable_i,
    input  logic [ 16*WORD-1:0] word_i,    // Two cycles before the sums that it is for,
    input  logic                load_i,    // and one before them.
    input  logic [ 48*WORD-1:0] tile_i,
    input  logic [128*WORD-1:0] sums_i,
    output logic [128*WORD-1:0] sums_o     // A cycle after them.
);
  localparam int DIGITS = frodo_array_pkg::DIGITS_BITS;

  logic [16*WORD-1:0] word_q, a_q, five_a_q;
  logic [48*WORD-1:0] tile_q;
  logic [128*WORD-1:0] sums_d, sums_q;

  always_ff @(posedge clk_i) begin
    if (load_i) tile_q <= tile_i;
    if (enable_i) word_q <= word_i;
    a_q <= word_q;
    sums_q <= sums_d;
  end

  for (genvar e = 0; e < WORD; e++) begin : g_element
    always_ff @(posedge clk_i) five_a_q[16*e+:16] <= word_q[16*e+:16] + (word_q[16*e+:16] << 2);

    for (genvar r = 0; r < 8; r++) begin : g_row
      localparam int LANE = WORD * r + e;
      frodo_array_lane #(.DSP_LANES(DSP_LANES)) lane (
          .a_i(a_q[16*e+:16]), .five_a_i(five_a_q[16*e+:16]), .s_i(tile_q[DIGITS*LANE+:DIGITS]),
          .sum_i(sums_i[16*LANE+:16]), .sum_o(sums_d[16*LANE+:16])
      );
    end
  end

  assign sums_o = sums_q;
endmodule
