// An address generator: walks through a matrix row by row, `step` elements at a time.
//
// Each row starts a new word, unless the matrix is `square`. That is an 8 x 8 matrix, whose rows
// follow each other without a gap, and which a banked_memory keeps after its longest row. A step
// must divide LANES, and be no longer than a row. After the last step the walker is at the start.
//
// The end flags steer stalls, so they are worked out a step ahead. The shape may still change up to
// the cycle of the first step: that one ends a row or the walk only if the shape alone says so.
module walker #(
    parameter int LANES = 16
) (
    input  logic                     clk,
    input  logic                     reset,
    input  logic              [10:0] rows,
    input  logic              [13:0] columns,
    input  logic              [ 7:0] step,
    input  logic                     square,
    input  logic                     advance,
    input  logic                     rewind,    // This step is the first of a new walk.
    output frodo_pkg::place_t        place,
    output logic              [ 7:0] count,     // The elements in this step.
    output logic                     ends_row,
    output logic                     last
);
  localparam int SQUARE_WORD = frodo_pkg::ceil_div(frodo_pkg::MAX_N, LANES);

  typedef struct packed {
    logic [10:0] row;
    logic [13:0] column;
    logic [10:0] address;
    logic [7:0]  word;
    logic [7:0]  lane;
    logic        last_row;
    logic        ends_row;
    logic [7:0]  rest;      // The elements in a step that ends a row.
  } position_t;

  position_t position_q, position_d, here;
  logic [13:0] left_after;
  logic [7:0] end_lane;
  logic ends_word;

  assign here = rewind ? '0 : position_q;
  assign count = here.ends_row ? here.rest : step;
  assign ends_row = here.ends_row || columns == 14'(step);
  assign last = ends_row && (here.last_row || rows == 11'd1);
  assign end_lane = here.lane + count;
  assign ends_word = end_lane == 8'(LANES) || (ends_row && !square);
  assign place =
      {here.address, here.row[2:0], square ? 8'(SQUARE_WORD) : here.word, here.lane, end_lane};

  assign left_after = columns - 14'(step) - here.column;
  assign position_d.row = here.row + 11'(ends_row);
  assign position_d.column = ends_row ? '0 : here.column + 14'(step);
  assign position_d.address = here.address + 11'(ends_word);
  assign position_d.word = ends_row ? '0 : here.word + 8'(ends_word);
  assign position_d.lane = ends_word ? '0 : end_lane;
  assign position_d.last_row = ends_row ? here.row == rows - 11'd2 : here.last_row;
  assign position_d.ends_row = !ends_row && left_after <= 14'(step);
  assign position_d.rest = left_after[7:0];

  always_ff @(posedge clk) begin
    if (reset) position_q <= '0;
    else if (advance) position_q <= last ? '0 : position_d;
  end
endmodule
