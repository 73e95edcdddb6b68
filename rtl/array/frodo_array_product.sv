// Runs a product on the array: it takes beats, and addresses `s` and `sums` for them.
//
// Nothing behind a beat ever stalls. A signal's digit says how many cycles after its beat it comes.
module frodo_array_product #(
    parameter int WORD  = 4,
    parameter int CORES = 1,
    parameter int MAX_N = 1344
) (
    input  logic       clk_i,
    input  logic       rst_i,
    input  logic [1:0] level_i,
    input  logic [1:0] kind_i,
    input  logic       first_i,
    output logic       ends_o,

    input  logic valid_i,
    output logic ready_o,
    output logic last_word_o,  // Of its row.

    output logic        read_s_o,
    output logic [10:0] s_column_o,
    output logic        read_sums_o,
    output logic [10:0] read_column_o,
    output logic        write_o,
    output logic [10:0] write_column_o,

    // To frodo_array_lanes.
    output logic             ring_o,
    output logic [      2:0] position1_o,
    output logic [ WORD-1:0] keep2_o,
    output logic             used2_o,
    output logic [      1:0] column2_o,
    output logic [CORES-1:0] load2_o,
    output logic             round2_o
);
  localparam int LINE_CYCLES = CORES + 4;  // From a beat to its write, in S'A.
  localparam int RING_CYCLES = 5 + $clog2(WORD);  // From a last lap's end to the first write.

  logic ring, small_product;
  assign small_product = kind_i == frodo_array_pkg::SMALL_PRODUCT;
  assign ring = kind_i == frodo_array_pkg::AS || small_product;

  // ---- Beats, and the laps of a group. In S'A there is one lap, which loads the stages. ----

  logic [10:0] column_q, column1_q, row_q;
  logic [2:0] position_q, position1_q, gap_q;
  logic ready_q, first_word_q, last_word_q, lapping_q, first_lap_q, beats_over_q, rows_left_q;
  logic beat, last_beat, lapping, first_lap, lap_ends, closing;

  assign beat = valid_i && ready_q;
  assign last_beat = beat && last_word_q;
  assign lapping = lapping_q || (beat && first_word_q);
  assign first_lap = first_lap_q || (beat && first_word_q);
  assign lap_ends = position_q == 3'(CORES - 1);
  assign closing = lapping && lap_ends && (!ring || last_beat || beats_over_q);

  always_ff @(posedge clk_i) begin
    if (rst_i || first_i) begin
      ready_q <= !rst_i && kind_i != frodo_array_pkg::MOVE;
      gap_q <= '0;
      column_q <= '0;
      first_word_q <= 1'b1;
      last_word_q <= 1'b0;
      position_q <= '0;
      lapping_q <= 1'b0;
      first_lap_q <= 1'b0;
      beats_over_q <= 1'b0;
    end else begin
      // The ring may take CORES - 1 more cycles to finish its lap.
      if (last_beat) begin
        ready_q <= rows_left_q && (!ring || CORES == 1);
        gap_q <= rows_left_q && ring ? 3'(CORES - 1) : '0;
      end else if (gap_q != 0) begin
        ready_q <= gap_q == 1;
        gap_q <= gap_q - 3'd1;
      end
      if (beat) begin
        column_q <= last_word_q ? '0 : column_q + 11'(WORD);
        first_word_q <= last_word_q;
        last_word_q <= column_q == frodo_array_pkg::column_from_end(level_i, 2 * WORD);
      end
      if (lapping) position_q <= lap_ends ? '0 : position_q + 3'd1;
      lapping_q <= lapping && !closing;
      first_lap_q <= first_lap && !lap_ends;
      beats_over_q <= ring && (last_beat || beats_over_q) && !closing;
    end
  end

  assign ready_o = ready_q;
  assign last_word_o = last_word_q;

  // ---- Reads. `row_q` counts the rows of A, as the first laps reach them. ----

  logic beat1_q, lapping1_q, first_lap1_q, new_row;

  assign new_row = first_lap1_q && rows_left_q && (!small_product || position1_q == 0);

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      beat1_q <= 1'b0;
      lapping1_q <= 1'b0;
      first_lap1_q <= 1'b0;
    end else begin
      beat1_q <= beat;
      lapping1_q <= lapping;
      first_lap1_q <= first_lap;
    end

    if (first_i) begin
      row_q <= '0;
      rows_left_q <= 1'b1;
    end else if (new_row) begin
      row_q <= row_q + 11'd1;
      rows_left_q <= small_product ? !(&row_q[2:0]) :
          row_q != frodo_array_pkg::column_from_end(level_i, 1);
    end

    column1_q <= column_q;
    position1_q <= position_q;
    used2_o <= read_s_o;
    column2_o <= row_q[1:0];
    for (int c = 0; c < CORES; c++) load2_o[c] <= lapping1_q && position1_q == 3'(c);
    for (int e = 0; e < WORD; e++)
      keep2_o[e] <= read_sums_o && (!ring || row_q % 11'(WORD) == 11'(e));
    round2_o <= ring && lapping1_q && !first_lap1_q;
  end

  assign read_s_o = ring ? beat1_q : new_row;
  assign s_column_o = ring ? column1_q : row_q;
  assign read_sums_o = ring ? new_row && !small_product : beat1_q;
  assign read_column_o = ring ? row_q : column1_q;
  assign ring_o = ring;
  assign position1_o = ring ? position1_q : '0;

  // ---- Writes ----

  logic [LINE_CYCLES-1:1] beats_q, last_beats_q, final_beats_q;
  logic [RING_CYCLES-1:1] closings_q;
  logic [10:0] write_column_q;
  logic [2:0] writes_left_q;  // Of the group, after this one.
  logic write_q, last_word_written_q, final_beat_written_q, last_row_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      beats_q <= '0;
      closings_q <= '0;
      write_q <= 1'b0;
      writes_left_q <= '0;
    end else begin
      beats_q <= {beats_q[LINE_CYCLES-2:1], beat && !ring};
      closings_q <= {closings_q[RING_CYCLES-2:1], closing && ring};
      write_q <= beats_q[LINE_CYCLES-1] || closings_q[RING_CYCLES-1] ||
          (writes_left_q != 0 && !ends_o);
      if (closings_q[RING_CYCLES-1]) writes_left_q <= small_product ? '0 : 3'(CORES - 1);
      else if (writes_left_q != 0) writes_left_q <= ends_o ? '0 : writes_left_q - 3'd1;
    end

    last_beats_q <= {last_beats_q[LINE_CYCLES-2:1], last_word_q};
    final_beats_q <= {final_beats_q[LINE_CYCLES-2:1], last_word_q && !rows_left_q};
    last_word_written_q <= last_beats_q[LINE_CYCLES-1];
    final_beat_written_q <= final_beats_q[LINE_CYCLES-1];

    if (first_i) begin
      write_column_q <= small_product ? 11'(MAX_N) : '0;
      last_row_q <= 1'b0;
    end else if (write_q && ring) begin
      write_column_q <= write_column_q + 11'd1;
      last_row_q <= small_product ? write_column_q[2:0] == 3'd6 :
          write_column_q == frodo_array_pkg::column_from_end(level_i, 2);
    end else if (write_q) begin
      write_column_q <= last_word_written_q ? '0 : write_column_q + 11'(WORD);
    end
  end

  assign write_o = write_q;
  assign write_column_o = write_column_q;
  assign ends_o = write_q && (ring ? last_row_q : final_beat_written_q);

`ifndef SYNTHESIS
  always @(posedge clk_i)
    if (!rst_i) begin
      GroupsStartOnALap : assert (!(beat && first_word_q) || (!lapping_q && position_q == 0));
      NothingInFlightBetweenSteps : assert (!first_i || (!lapping_q && beats_q == '0 && !write_q));
    end
`endif
endmodule
