// A single-port memory for a matrix of 8 rows, which can be read along a row or down a column.
//
// The small products need entries of BANKS rows in one cycle. So the lanes are dealt out to that
// many RAMs, and skewed: lane l of row r is kept in lane l ^ (r mod BANKS). A word of a row then
// has a share in every bank, and so do BANKS entries of a column. The skew is its own inverse.
//
// A read's results are there from the next cycle until the next read. After a read along a row,
// `word` is the word, and `octet` is the 8 lanes from the place's first. After a read down a
// column, entry j of `octet` is that of row `place.row ^ j`, for each j below BANKS.
module banked_memory #(
    parameter logic [8:0] MEMORY     = frodo_pkg::S,
    parameter int         LANES      = 16,
    parameter int         ROW_WORDS  = 84,
    parameter int         BANKS      = 8,             // 1, 2, 4 or 8.
    parameter int         GRAIN      = 8,             // Lanes that are always written together.
    parameter int         WRITERS    = 1,
    parameter int         READERS    = 1,
    parameter int         WORD_READS = 1              // With 0, `word` is not built.
) (
    input  logic                                           clk,
    input  logic [WRITERS-1:0][frodo_pkg::ACCESS_BITS-1:0] writes,
    input  logic [WRITERS-1:0][              16*LANES-1:0] write_data,
    input  logic [READERS-1:0][frodo_pkg::ACCESS_BITS-1:0] reads,
    input  logic                                           down_column,
    output logic [  LANES-1:0][                      15:0] word,
    output logic [        7:0][                      15:0] octet
);
  localparam int DEPTH = 8 * ROW_WORDS, ADDRESS_BITS = $clog2(DEPTH);
  localparam int BANK_LANES = LANES / BANKS, BANK_GRAIN = GRAIN > BANKS ? GRAIN / BANKS : 1;
  localparam logic [2:0] SKEW = 3'(BANKS - 1);

  // Lane l of the result is lane l ^ key of the octet.
  function automatic logic [127:0] skew(input logic [127:0] lanes, input logic [2:0] key);
    localparam logic [127:0] EVEN_LANES = {4{32'h0000_ffff}}, EVEN_PAIRS = {2{64'hffff_ffff}};
    skew = lanes;
    if (key[0]) skew = (skew & EVEN_LANES) << 16 | (skew >> 16) & EVEN_LANES;
    if (key[1]) skew = (skew & EVEN_PAIRS) << 32 | (skew >> 32) & EVEN_PAIRS;
    if (key[2]) skew = {skew[63:0], skew[127:64]};
  endfunction

  frodo_pkg::place_t write_place, read_place, place;
  logic [16*LANES-1:0] data, skewed, stored;
  logic [LANES/GRAIN-1:0] strobes;
  logic [READERS-1:0] reading;
  logic writing;

  write_mux #(.MEMORY(MEMORY), .CLIENTS(WRITERS), .LANES(LANES), .GRAIN(GRAIN)) writer (
      .accesses(writes), .words(write_data), .place(write_place), .data, .strobes
  );
  port_mux #(.MEMORY(MEMORY), .CLIENTS(READERS)) reader (
      .accesses(reads), .chosen(reading), .place(read_place)
  );
  assign writing = |strobes;
  assign place = writing ? write_place : read_place;
  wire unused = ^place;

  // Along a row, all banks take the same address. Down a column, each takes that of the row whose
  // entry it holds.
  for (genvar bank = 0; bank < BANKS; bank++) begin : g_bank
    logic [2:0] row, source;
    logic [BANK_LANES/BANK_GRAIN-1:0] write;
    logic [16*BANK_LANES-1:0] bank_in, bank_out;

    assign row = down_column && !writing ? place.row & ~SKEW | (3'(bank) ^ place.lane[2:0]) & SKEW
                                         : place.row;
    assign source = (3'(bank) ^ write_place.row) & SKEW;  // The lane mod BANKS that comes here.

    for (genvar i = 0; i < BANK_LANES; i++) begin : g_lane
      assign bank_in[16*i+:16] = skewed[16*(BANKS*i+bank)+:16];
      assign stored[16*(BANKS*i+bank)+:16] = bank_out[16*i+:16];
      if (i % BANK_GRAIN == 0) begin : g_strobe
        logic [7:0] group;  // The strobes of the BANKS lanes that this one is skewed among.
        for (genvar j = 0; j < 8; j++) begin : g_source
          assign group[j] = strobes[(BANKS*i+j%BANKS)/GRAIN];
        end
        assign write[i/BANK_GRAIN] = group[source];
      end
    end

    frodo_ram_single_port #(.WIDTH(16 * BANK_LANES), .DEPTH(DEPTH),
        .STROBES(BANK_LANES / BANK_GRAIN)) ram (
        .clk, .read(|reading), .write, .address(ADDRESS_BITS'({place.word, row})),
        .write_data(bank_in), .read_data(bank_out)
    );
  end

  // Undo the skew. Adding the lane to the key moves a column's entries to the octet's start.
  logic [7:0] read_lane;
  logic [2:0] read_skew;
  logic [127:0] stored_octet;
  always_ff @(posedge clk) begin
    if (|reading) {read_lane, read_skew} <= {read_place.lane, read_place.row & SKEW};
  end

  for (genvar i = 0; i < LANES / 8; i++) begin : g_octet
    assign skewed[128*i+:128] = skew(data[128*i+:128], write_place.row & SKEW);
    assign word[8*i+:8] = WORD_READS != 0 ? skew(stored[128*i+:128], read_skew & SKEW) : '0;
  end

  octet_mux #(.LANES(LANES)) select (.word(stored), .lane(read_lane), .octet(stored_octet));
  assign octet = skew(stored_octet, read_lane[2:0] ^ read_skew);
endmodule
