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
  localparam int LANE_BITS = frodo_array_pkg::index_bits(WORD);
  localparam logic [1:0] MOVE_ROW = 0, MOVE_COLUMN = 1, ARRAY_WORD = 2, ARRAY_COLUMN = 3;

  logic [128*WORD-1:0] read_data, write_data;
  logic [8*WORD-1:0] strobes;
  logic [10:0] read_column, write_column;
  logic [LANE_BITS-1:0] read_lane_q;
  logic [2:0] read_row_q;
  logic [1:0] writer_q;  // A step's first write comes some cycles after its start.

  always_ff @(posedge clk_i) begin
    if (kind_i == frodo_array_pkg::MOVE) writer_q <= by_columns_i ? MOVE_COLUMN : MOVE_ROW;
    else writer_q <= kind_i == frodo_array_pkg::SA ? ARRAY_WORD : ARRAY_COLUMN;
    if (move_read_i) begin
      read_row_q  <= move_read_row_i;
      read_lane_q <= LANE_BITS'(move_read_column_i % 11'(WORD));
    end
  end

  assign read_column = array_read_i ? array_read_column_i : move_read_column_i;
  assign write_column = writer_q[1] ? array_write_column_i : move_write_column_i;

  for (genvar r = 0; r < 8; r++) begin : g_row
    for (genvar e = 0; e < WORD; e++) begin : g_lane
      localparam int LANE = WORD * r + e;
      logic [15:0] data;
      logic in_column, strobe;

      assign in_column = write_column % 11'(WORD) == 11'(e);
      always_comb begin
        case (writer_q)
          MOVE_ROW: begin
            data = move_new_i[16*e+:16];
            strobe = move_write_i && (all_rows_i || move_write_row_i == 3'(r));
          end
          MOVE_COLUMN: begin
            data = move_new_i[16*(r%WORD)+:16];
            strobe = move_write_i && in_column && move_write_row_i / 3'(WORD) == 3'(r / WORD);
          end
          ARRAY_WORD: begin
            data = array_word_i[16*LANE+:16];
            strobe = array_write_i;
          end
          default: begin
            data = array_column_i[16*r+:16];
            strobe = array_write_i && in_column;
          end
        endcase
      end
      assign write_data[16*LANE+:16] = data;
      assign strobes[LANE] = strobe;
    end
  end

  frodo_ram_dual_port #(.WIDTH(128 * WORD), .DEPTH(DEPTH), .STROBES(8 * WORD)) ram (
      .clk(clk_i),
      .read(move_read_i || array_read_i),
      .read_address(ADDRESS_BITS'(read_column / 11'(WORD))),
      .read_data,
      .write(strobes),
      .write_address(ADDRESS_BITS'(write_column / 11'(WORD))),
      .write_data
  );

  // Either way, the elements lie among the WORD rows that hold `read_row_q`.
  localparam int TILE_BITS = 16 * WORD * WORD;
  logic [TILE_BITS-1:0] tile;
  logic [16*WORD-1:0] row, column, old_q;

  assign tile = read_data[TILE_BITS*(int'(read_row_q)>>$clog2(WORD))+:TILE_BITS];
  assign row = tile[16*WORD*(int'(read_row_q)&(WORD-1))+:16*WORD];
  for (genvar e = 0; e < WORD; e++) begin : g_element
    logic [16*WORD-1:0] its_row;
    assign its_row = tile[16*WORD*e+:16*WORD];
    assign column[16*e+:16] = its_row[16*(int'(read_lane_q)&(WORD-1))+:16];
  end

  always_ff @(posedge clk_i) if (move_select_i) old_q <= by_columns_i ? column : row;

  assign move_old_o = old_q;
  assign array_old_o = read_data;

  logic unused;
  assign unused = ^read_lane_q;

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    OneReader : assert ((move_read_i && array_read_i) !== 1'b1);
    OneWriter : assert ((move_write_i && array_write_i) !== 1'b1);
  end
`endif
endmodule
