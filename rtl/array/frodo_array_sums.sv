// The memory `sums`, whose ports the mover and the array take in turn.
//
// A word holds WORD columns of all 8 rows: row r, column j is lane WORD*r + j % WORD. The array
// moves whole words, or one column. The mover moves WORD elements of one row, or of one column.
module frodo_array_sums #(
    parameter int WORD  = 4,
    parameter int MAX_N = 1344
) (
    input logic       clk_i,
    input logic [1:0] kind_i,
    input logic       by_columns_i,
    input logic       all_rows_i,

    input  logic               move_read_i,
    input  logic [        2:0] move_read_row_i,
    input  logic [       10:0] move_read_column_i,
    input  logic               move_select_i,       // Takes the elements from the word last read.
    output logic [16*WORD-1:0] move_old_o,
    input  logic               move_write_i,
    input  logic [        2:0] move_write_row_i,
    input  logic [       10:0] move_write_column_i,
    input  logic [16*WORD-1:0] move_new_i,

    input  logic                array_read_i,
    input  logic [        10:0] array_read_column_i,
    output logic [128*WORD-1:0] array_old_o,
    input  logic                array_write_i,
    input  logic [        10:0] array_write_column_i,
    input  logic [128*WORD-1:0] array_word_i,    // In S'A.
    input  logic [       127:0] array_column_i   // In the other products.
);
  localparam int DEPTH = (MAX_N + 8) / WORD, ADDRESS_BITS = $clog2(DEPTH);
  localparam logic [1:0] MOVE_ROW = 0, MOVE_COLUMN = 1, ARRAY_WORD = 2, ARRAY_COLUMN = 3;

  logic [128*WORD-1:0] read_data, write_data, moved_column, array_column, columns;
  logic [16*WORD-1:0] old;
  logic [8*WORD-1:0] strobes;
  logic [10:0] read_column, write_column;
  logic [3:0] part_q;  // Of the word that was read: one of 8 rows, or of 8 pieces of columns.
  logic [1:0] writer_q;  // A step's first write comes some cycles after its start.

  // It has a name, since within a concatenation Yosys 0.70 makes this expression 11 bits wide.
  logic [2:0] piece;
  assign piece = move_read_row_i | 3'(move_read_column_i % 11'(WORD));

  always_ff @(posedge clk_i) begin
    if (kind_i == frodo_array_pkg::MOVE) writer_q <= by_columns_i ? MOVE_COLUMN : MOVE_ROW;
    else writer_q <= kind_i == frodo_array_pkg::SA ? ARRAY_WORD : ARRAY_COLUMN;
    if (move_read_i) part_q <= by_columns_i ? {1'b1, piece} : {1'b0, move_read_row_i};
    if (move_select_i) move_old_o <= old;
  end

  assign read_column = array_read_i ? array_read_column_i : move_read_column_i;
  assign write_column = writer_q[1] ? array_write_column_i : move_write_column_i;

  for (genvar r = 0; r < 8; r++) begin : g_row
    for (genvar e = 0; e < WORD; e++) begin : g_lane
      localparam int LANE = WORD * r + e;
      logic in_column, strobe;

      assign moved_column[16*LANE+:16] = move_new_i[16*(r%WORD)+:16];
      assign array_column[16*LANE+:16] = array_column_i[16*r+:16];
      assign columns[16*(WORD*(r/WORD*WORD+e)+r%WORD)+:16] = read_data[16*LANE+:16];

      assign in_column = write_column % 11'(WORD) == 11'(e);
      always_comb begin
        case (writer_q)
          MOVE_ROW: strobe = move_write_i && (all_rows_i || move_write_row_i == 3'(r));
          MOVE_COLUMN:
          strobe = move_write_i && in_column && move_write_row_i / 3'(WORD) == 3'(r / WORD);
          ARRAY_WORD: strobe = array_write_i;
          default: strobe = array_write_i && in_column;
        endcase
      end
      assign strobes[LANE] = strobe;
    end
  end

  frodo_array_select #(.WIDTH(128 * WORD), .COUNT(4)) write_select (
      .words_i({array_column, array_word_i, moved_column, {8{move_new_i}}}), .index_i(writer_q),
      .word_o(write_data)
  );

  frodo_ram_dual_port #(.WIDTH(128 * WORD), .DEPTH(DEPTH), .STROBES(8 * WORD)) ram (
      .clk(clk_i),
      .read(move_read_i || array_read_i),
      .read_address(ADDRESS_BITS'(read_column / 11'(WORD))),
      .read_data,
      .write(strobes),
      .write_address(ADDRESS_BITS'(write_column / 11'(WORD))),
      .write_data
  );

  frodo_array_select #(.WIDTH(16 * WORD), .COUNT(16)) read_select (
      .words_i({columns, read_data}), .index_i(part_q), .word_o(old)
  );

  assign array_old_o = read_data;
endmodule
