// The back end of AS: sums each beat's products into an entry of B, and gathers entries into words.
module dot_products #(
    parameter int LANES        = 16,
    parameter int ADDER_STAGES = 0
) (
    input  logic                             clk,
    input  logic                             reset,
    // In the cycle of the beat.
    input  logic                             beat,
    input  logic                             ends_dot,
    input  logic                             ends_word,
    input  frodo_pkg::place_t                b_row,
    input  logic              [         2:0] b_column,
    // PRODUCT_CYCLES later.
    input  logic              [16*LANES-1:0] products,
    // ADDER_STAGES after that: `gathered` is a finished word of B in the next cycle.
    output logic                             word_due,
    output frodo_pkg::place_t                due_place,
    output logic              [16*LANES-1:0] gathered
);
  frodo_pkg::place_t row;
  logic [2:0] column;
  logic [15:0] tree_sum, so_far, dot;
  logic adding, finishing;

  adder_tree #(.LANES(LANES), .STAGES(ADDER_STAGES)) tree (.clk, .terms(products), .sum(tree_sum));
  delay #(.WIDTH(6 + frodo_pkg::PLACE_BITS),
      .CYCLES(frodo_pkg::PRODUCT_CYCLES + ADDER_STAGES)) beside_tree (
      .clk, .reset, .in({beat, beat && ends_dot, beat && ends_word, b_column, b_row}),
      .out({adding, finishing, word_due, column, row})
  );

  assign dot = so_far + tree_sum;
  always_ff @(posedge clk) begin
    if (reset || finishing) so_far <= '0;
    else if (adding) so_far <= dot;
  end

  for (genvar i = 0; i < LANES; i++) begin : g_gather
    always_ff @(posedge clk) begin
      if (finishing && {row.lane[7:3], column} == 8'(i)) gathered[16*i+:16] <= dot;
    end
  end

  always_comb begin
    due_place = row;
    due_place.lane = '0;
  end
endmodule
