// The array's datapath: CORES stages, through which the sums pass in a line or round a ring.
//
// In S'A, stage c always meets row c of the group, and holds that row's column of S'.
// In the ring, each row's sums go round. A beat's tile goes to the stage that row 0's sums have
// reached, and the other rows' sums and words, each a cycle later, find it there.
// A signal's digit says how many cycles after its beat it comes.
module frodo_array_lanes #(
    parameter int WORD      = 4,
    parameter int CORES     = 1,
    parameter int DSP_LANES = 0
) (
    input logic clk_i,
    input logic enable_i,
    input logic wiping_i,
    input logic ring_i,

    input logic [16*WORD*CORES-1:0] words1_i,     // Row c's comes c cycles later.
    input logic [              2:0] position1_i,  // In the lap: the row whose sums enter stage 0.

    input logic [128*WORD-1:0] old2_i,
    input logic [    WORD-1:0] keep2_i,    // The columns of it that the sums start from.
    input logic [ 48*WORD-1:0] tile2_i,
    input logic                used2_i,    // Otherwise the tile counts as zero.
    input logic [         1:0] column2_i,  // In S'A, the tile's column to hold.
    input logic [   CORES-1:0] load2_i,
    input logic                round2_i,   // The sums go round again.

    output logic [128*WORD-1:0] word_o,   // The sums that leave the last stage.
    output logic [       127:0] column_o  // The sum of its columns, log2 WORD cycles later.
);
  localparam int DIGITS = frodo_array_pkg::DIGITS_BITS;
  localparam int ROW_BITS = frodo_array_pkg::index_bits(CORES);
  localparam int SUMS_BITS = 128 * WORD * (DSP_LANES != 0 ? 1 : 2);

  logic [SUMS_BITS-1:0] first;
  logic [128*WORD-1:0] start_q;
  logic [48*WORD-1:0] tile;

  for (genvar r = 0; r < 8; r++) begin : g_row
    logic [DIGITS-1:0] in_column;

    always_comb begin
      in_column = tile2_i[DIGITS*WORD*r+:DIGITS];
      for (int e = 1; e < WORD; e++)
        if ((column2_i & 2'(WORD - 1)) == 2'(e)) in_column = tile2_i[DIGITS*(WORD*r+e)+:DIGITS];
    end

    for (genvar e = 0; e < WORD; e++) begin : g_lane
      localparam int LANE = WORD * r + e;
      assign tile[DIGITS*LANE+:DIGITS] = !used2_i ? '0 : ring_i ? tile2_i[DIGITS*LANE+:DIGITS] : in_column;
      always_ff @(posedge clk_i) start_q[16*LANE+:16] <= keep2_i[e] ? old2_i[16*LANE+:16] : '0;
    end
  end

  for (genvar c = 0; c < CORES; c++) begin : g_stage
    logic [SUMS_BITS-1:0] entering, sums_d, sums_q;
    logic [ROW_BITS-1:0] row;  // In the ring, whose sums are about to come.
    logic [16*WORD-1:0] word;

    if (c == 0) begin : g_first
      assign entering = first;
      assign row = ROW_BITS'(position1_i);
    end else begin : g_later
      assign entering = g_stage[c-1].sums_q;
      always_ff @(posedge clk_i) row <= ring_i ? g_stage[c-1].row : ROW_BITS'(c);
    end

    always_comb begin
      word = words1_i[0+:16*WORD];
      for (int i = 1; i < CORES; i++) if (row == ROW_BITS'(i)) word = words1_i[16*WORD*i+:16*WORD];
    end

    frodo_array_stage #(.WORD(WORD), .DSP_LANES(DSP_LANES)) stage (
        .clk_i, .enable_i(enable_i || wiping_i), .word1_i(word), .load2_i(load2_i[c] || wiping_i),
        .tile2_i(tile), .sums_i(entering), .sums_o(sums_d)
    );
    always_ff @(posedge clk_i) sums_q <= sums_d;
  end

  // The ring's ends.
  logic [SUMS_BITS-1:0] last_q;
  logic round3_q;

  assign last_q = g_stage[CORES-1].sums_q;
  always_ff @(posedge clk_i) round3_q <= round2_i;

  if (DSP_LANES != 0) begin : g_dsp
    always_ff @(posedge clk_i) first <= round3_q ? g_stage[CORES-1].sums_d : start_q;
    assign word_o = last_q;
  end else begin : g_logic
    logic [128*WORD-1:0] high_q;  // A register's reset stands in for a second multiplexer.

    always_ff @(posedge clk_i) begin
      high_q <= round2_i ? g_stage[CORES-1].sums_d[128*WORD+:128*WORD] : '0;
      for (int i = 0; i < 8 * WORD; i++)
        word_o[16*i+:16] <= last_q[16*i+:16] + last_q[128*WORD+16*i+:16];
    end
    assign first = {high_q, round3_q ? last_q[0+:128*WORD] : start_q};
  end

  // Neighbours are added, a level a cycle, until each row has one sum.
  for (genvar level = 0; level <= $clog2(WORD); level++) begin : g_level
    logic [(128*WORD>>level)-1:0] sums;
    if (level == 0) begin : g_leaves
      assign sums = word_o;
    end else begin : g_adders
      always_ff @(posedge clk_i)
        if (ring_i || wiping_i)
          for (int i = 0; i < 8 * WORD >> level; i++)
            sums[16*i+:16] <= g_level[level-1].sums[32*i+:16] + g_level[level-1].sums[32*i+16+:16];
    end
  end

  assign column_o = g_level[$clog2(WORD)].sums;

  logic unused;
  assign unused = ^{position1_i, column2_i};
endmodule
