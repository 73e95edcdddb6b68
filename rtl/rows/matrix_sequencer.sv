// Issues the matrix unit's beats: when each happens, and where its operands and its sums are.
//
// Every product has n rows. Row i is that of A, or in a small product that of B or S. It meets the
// 8 rows of S, S' or B' in turn, a word of A or SMALL_LANES sums in each beat.
module matrix_sequencer #(
    parameter int LANES          = 16,
    parameter int SMALL_LANES    = 8,
    parameter int ROW_GAP_CYCLES = 0
) (
    input  logic                     clk,
    input  logic                     reset,
    input  logic              [10:0] n,
    input  logic                     start,
    input  logic                     large_product,  // AS or S'A.
    input  logic                     takes_turns,    // A cycle for its write follows each beat.
    input  logic                     row_ready,
    output logic                     release_row,
    output logic                     beat,
    output logic                     starts_row,
    output logic                     ends_word_run,  // The beat is the last for its row of S.
    output logic                     first_row,
    output logic                     odd_row,
    output logic                     last_row,
    output frodo_pkg::place_t        sums,           // The beat, in an 8 x n or 8 x 8 matrix.
    output frodo_pkg::place_t        column,         // Column i of an 8 x n matrix, at its row.
    output frodo_pkg::place_t        octet,          // Row i of an n x 8 matrix.
    output logic                     finished
);
  frodo_pkg::place_t entry;
  logic active, writing, retire, ends_row, next_row;
  logic [6:0] gap;
  logic [2:0] unused;
  logic [23:0] unused_counts;

  // A beat retires in its own cycle, or in the next if that is spent on its write.
  assign beat = active && !writing && gap == '0 && (row_ready || !large_product);
  assign retire = takes_turns ? writing : beat;
  assign next_row = retire && ends_row;
  assign release_row = next_row && large_product;
  assign finished = next_row && last_row;

  always_ff @(posedge clk) begin
    active  <= !reset && (start || (active && !finished));
    writing <= !reset && beat && takes_turns;
    if (reset || ROW_GAP_CYCLES == 0) gap <= '0;
    else if (release_row && !last_row) gap <= 7'(ROW_GAP_CYCLES);
    else if (gap != '0) gap <= gap - 1'b1;

    if (start) {starts_row, first_row} <= 2'b11;
    else if (retire) {starts_row, first_row} <= {ends_row, first_row && !ends_row};
  end

  // The inner loop, over the beats of a row; and the outer, over the rows, in both layouts.
  walker #(.LANES(LANES)) beats (
      .clk, .reset,
      .rows(large_product ? 11'd8 : 11'(64 / SMALL_LANES)),
      .columns(large_product ? 14'(n) : 14'(SMALL_LANES)),
      .step(large_product ? 8'(LANES) : 8'(SMALL_LANES)),
      .square(!large_product), .advance(retire), .rewind(1'b0),
      .place(sums), .count(unused_counts[0+:8]), .ends_row(ends_word_run), .last(ends_row)
  );
  walker #(.LANES(LANES)) entries (
      .clk, .reset, .rows(11'd1), .columns(14'(n)), .step(8'd1), .square(1'b0), .advance(next_row),
      .rewind(1'b0), .place(entry), .count(unused_counts[8+:8]),
      .ends_row(unused[0]), .last(last_row)
  );
  walker #(.LANES(LANES)) octets (
      .clk, .reset, .rows(11'd1), .columns({n, 3'b0}),
      .step(8'd8), .square(1'b0), .advance(next_row), .rewind(1'b0),
      .place(octet), .count(unused_counts[16+:8]), .ends_row(unused[1]), .last(unused[2])
  );

  assign odd_row = entry.lane[0];
  always_comb begin
    column = entry;
    column.row = large_product ? sums.row : 3'(4'(sums.row) << $clog2(SMALL_LANES / 8));
  end
endmodule
