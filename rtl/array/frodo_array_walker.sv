// Where in a matrix of 8 rows each slot of a move lies: its first element's row and column.
module frodo_array_walker #(
    parameter int WORD  = 4,
    parameter int MAX_N = 1344
) (
    input  logic        clk_i,
    input  logic        restart_i,
    input  logic [ 1:0] level_i,
    input  logic        square_i,      // The matrix is C, whose columns follow the longest X's.
    input  logic        by_columns_i,
    input  logic        all_rows_i,
    input  logic        next_i,
    output logic [ 2:0] row_o,
    output logic [10:0] column_o
);
  logic [10:0] column_q, first_column;
  logic [2:0] row_q;
  logic last_word_q;  // Of a row.

  assign first_column = square_i ? 11'(MAX_N) : '0;

  always_ff @(posedge clk_i) begin
    if (restart_i) begin
      row_q <= '0;
      column_q <= first_column;
      last_word_q <= 1'b0;
    end else if (next_i && by_columns_i) begin
      row_q <= row_q + 3'(WORD);
      if (row_q == 3'(8 - WORD)) column_q <= column_q + 11'd1;
    end else if (next_i && last_word_q) begin
      row_q <= row_q + 3'd1;
      column_q <= first_column;
      last_word_q <= 1'b0;
    end else if (next_i) begin
      column_q <= column_q + 11'(WORD);
      last_word_q <= !all_rows_i && (square_i ? column_q[2:0] == 3'(8 - 2 * WORD) :
          column_q == frodo_array_pkg::column_from_end(level_i, 2 * WORD));
    end
  end

  assign row_o = row_q;
  assign column_o = column_q;
endmodule
