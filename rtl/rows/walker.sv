// An address generator: walks through a matrix row by row, `step` elements at a time.
//
// Each row starts a new word, unless the matrix is `square`. That is an 8 x 8 matrix, whose rows
// follow each other without a gap, and which a banked_memory keeps after its longest row. A step
// must divide LANES. After the last step the walker is back at the start.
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
    output frodo_pkg::place_t        place,
    output logic                     ends_row,
    output logic                     last
);
  localparam logic [7:0] SQUARE_WORD = 8'(frodo_pkg::ceil_div(frodo_pkg::MAX_N, LANES));

  logic [10:0] row, address;
  logic [13:0] column, left;
  logic [7:0] word, lane, end_lane;
  logic ends_word;

  assign left = columns - column;
  assign ends_row = left <= 14'(step);
  assign last = ends_row && row == rows - 1;
  assign end_lane = lane + (ends_row ? left[7:0] : step);
  assign ends_word = end_lane == 8'(LANES) || (ends_row && !square);
  assign place = {address, row[2:0], square ? SQUARE_WORD : word, lane, end_lane};

  always_ff @(posedge clk) begin
    if (reset || (advance && last)) begin
      {row, column, address, word, lane} <= '0;
    end else if (advance) begin
      row <= row + 11'(ends_row);
      column <= ends_row ? '0 : column + 14'(step);
      address <= address + 11'(ends_word);
      word <= ends_row ? '0 : word + 8'(ends_word);
      lane <= ends_word ? '0 : end_lane;
    end
  end
endmodule
