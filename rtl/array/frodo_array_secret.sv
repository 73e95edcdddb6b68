// The memory `s`, which holds S in the form that the lanes take. It is laid out like `sums`.
//
// For DSP lanes an entry is two's complement. For logic lanes it is d0 + 5 d1, with digits from -2
// to 2, each {negative, two, one}. That covers every sample, -12 to 12, and nothing else.
module frodo_array_secret #(
    parameter int WORD      = 4,
    parameter int MAX_N     = 1344,
    parameter int DSP_LANES = 0
) (
    input  logic clk_i,

    input  logic               write_i,
    input  logic               all_rows_i,
    input  logic [        2:0] write_row_i,
    input  logic [       10:0] write_column_i,
    input  logic [16*WORD-1:0] entries_i,
    output logic               too_wide_o,     // One of them is outside -12 to 12.

    input  logic               read_i,
    input  logic [       10:0] read_column_i,
    output logic [48*WORD-1:0] tile_o
);
  localparam int DIGITS = frodo_array_pkg::DIGITS_BITS;
  localparam int DEPTH = MAX_N / WORD, ADDRESS_BITS = $clog2(DEPTH);

  function automatic logic [2:0] digit(input int value);
    digit = {value < 0, value == 2 || value == -2, value == 1 || value == -1};
  endfunction

  // By the low five bits of an entry.
  function automatic logic [32*8-1:0] recoding();
    recoding = '0;
    for (int high = -2; high <= 2; high++) begin
      for (int low = -2; low <= 2; low++) begin
        recoding[8*((5*high+low+32)%32)+:8] = {2'b01, digit(high), digit(low)};
      end
    end
  endfunction
  localparam logic [32*8-1:0] RECODING = recoding();

  logic [DIGITS*WORD-1:0] recoded;
  logic [WORD-1:0] fits;
  logic [7:0] rows;

  for (genvar e = 0; e < WORD; e++) begin : g_entry
    logic [15:0] entry;
    logic [6:0] found;
    assign entry = entries_i[16*e+:16];
    assign found = RECODING[{entry[4:0], 3'b000}+:7];
    assign fits[e] = found[6] && entry[15:5] == {11{entry[4]}};
    assign recoded[DIGITS*e+:DIGITS] = DSP_LANES != 0 ? entry[5:0] : found[5:0];
  end

  assign too_wide_o = write_i && fits != '1;
  assign rows = !write_i ? 8'h00 : all_rows_i ? 8'hff : 8'h01 << write_row_i;

  frodo_ram_dual_port #(.WIDTH(8 * DIGITS * WORD), .DEPTH(DEPTH), .STROBES(8)) ram (
      .clk(clk_i),
      .read(read_i),
      .read_address(ADDRESS_BITS'(read_column_i / 11'(WORD))),
      .read_data(tile_o),
      .write(rows),
      .write_address(ADDRESS_BITS'(write_column_i / 11'(WORD))),
      .write_data({8{recoded}})
  );
endmodule
