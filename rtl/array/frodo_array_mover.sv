// Runs a move: a pipeline, one word wide, from a source through the sums to the sinks.
//
//   0 issue   1 select   2 unpack   3 add   4 write   5 pack   6 give
//
// A source that has no word sends a bubble. A sink that cannot take one stops the whole pipeline.
module frodo_array_mover #(
    parameter int WORD  = 4,
    parameter int MAX_N = 1344
) (
    input  logic clk_i,
    input  logic rst_i,

    input  logic                   start_i,    // Of an operation.
    input  logic                   wiping_i,
    input  logic [            1:0] level_i,
    input  logic                   move_i,     // A move starts in the next cycle.
    input  logic [           13:0] slots_i,
    input  logic [            3:0] source_string_i,
    input  frodo_array_pkg::step_t step_i,
    input  logic                   first_i,
    output logic                   ends_o,
    input  logic                   refused_i,  // Nothing more may go out.

    input  logic               in_valid_i,
    output logic               in_ready_o,
    input  logic [16*WORD-1:0] in_data_i,
    output logic               out_valid_o,
    input  logic               out_ready_i,
    output logic [16*WORD-1:0] out_data_o,

    // Core 0. A word that is squeezed comes in the next cycle.
    input  logic               offered_i,
    output logic               squeeze_o,
    input  logic [16*WORD-1:0] squeezed_i,
    input  logic               hash_full_i,
    output logic               give_o,     // `word_o` goes to the step's sinks.
    output logic [16*WORD-1:0] word_o,

    // The memories `sums` and `s`. Old elements come two steps of the pipeline after their read.
    output logic               read_o,
    output logic [        2:0] read_row_o,
    output logic [       10:0] read_column_o,
    output logic               select_o,
    input  logic [16*WORD-1:0] old_i,
    output logic               write_o,
    output logic [        2:0] write_row_o,
    output logic [       10:0] write_column_o,
    output logic [16*WORD-1:0] new_o,

    // The array, to which a small product's old elements go.
    output logic array_valid_o,
    input  logic array_ready_i
);
  localparam int BITS = 16 * WORD;
  localparam int STRING_WORD_BITS = $clog2(16 / WORD);  // Of the address within 32 bytes.
  localparam int STRING_BITS = 4 + STRING_WORD_BITS;

  logic [6:1] valid_q, last_q;  // By stage.
  logic [6:0] leaves;  // The slot in that stage goes on.
  logic advance, small_product, gives_bytes, reads_sums, hash_waits, to_output, given_q;

  assign small_product = step_i.kind == frodo_array_pkg::SMALL_PRODUCT;
  assign gives_bytes = step_i.to_hash || step_i.to_output || step_i.to_string || step_i.to_seed_a;
  assign reads_sums = step_i.uses_old || step_i.chooses || step_i.tests || small_product;
  assign to_output = step_i.to_output && !refused_i;

  assign hash_waits = given_q && step_i.to_hash && hash_full_i;
  assign advance = !hash_waits && !(given_q && to_output && !out_ready_i) &&
      !(array_valid_o && !array_ready_i);
  assign leaves[6:1] = advance ? valid_q : '0;
  assign array_valid_o = valid_q[2] && small_product;
  assign ends_o = leaves[6] && last_q[6] || leaves[4] && last_q[4] && !gives_bytes;

  // ---- 0: issue ----

  logic [13:0] slots_q;
  logic [4:0] bits;
  logic [3:0] phase_d, phase_q, phase1_q;
  logic [STRING_BITS-1:0] recall_address_q, keep_address_q;
  logic [BITS-1:0] input_q, recalled;
  logic issuing_q, last_slot_q, takes_q, source_ready, take, packs;

  assign bits = frodo_array_pkg::bits_of(step_i.source_format, level_i);
  assign phase_d = phase_q + bits[3:0];
  assign source_ready = step_i.source == frodo_array_pkg::INPUT ? in_valid_i :
      step_i.source != frodo_array_pkg::SQUEEZE || offered_i;
  assign leaves[0] = issuing_q && advance && (source_ready || !takes_q);
  assign take = leaves[0] && takes_q;
  assign squeeze_o = issuing_q && advance && offered_i && step_i.source == frodo_array_pkg::SQUEEZE;
  // No step has both streams, so this need not wait for `out_ready_i`.
  assign in_ready_o = issuing_q && takes_q && !hash_waits &&
      step_i.source == frodo_array_pkg::INPUT;

  always_ff @(posedge clk_i) begin
    if (move_i) begin
      slots_q <= slots_i;
      last_slot_q <= 1'b0;
      phase_q <= '0;
      takes_q <= 1'b1;
      recall_address_q <= STRING_BITS'(source_string_i) << STRING_WORD_BITS;
    end else if (leaves[0]) begin
      slots_q <= slots_q - 14'd1;
      last_slot_q <= slots_q == 14'd2;
      phase_q <= phase_d;
      takes_q <= phase_d == 0 || 5'(phase_d) + bits > 5'd16;
      if (takes_q) recall_address_q <= recall_address_q + 1'b1;
    end
    if (wiping_i) input_q <= '0;
    else if (in_ready_o) input_q <= in_data_i;
    if (advance) begin
      last_q <= {last_q[5:1], last_slot_q};
      phase1_q <= phase_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      issuing_q <= 1'b0;
      valid_q <= '0;
      given_q <= 1'b0;
    end else begin
      issuing_q <= move_i || (issuing_q && !(leaves[0] && last_slot_q));
      if (advance) begin
        valid_q <= {
          valid_q[5], valid_q[4] && gives_bytes, valid_q[3], valid_q[2] && !small_product,
          valid_q[1], leaves[0]
        };
        given_q <= valid_q[5] && packs;
      end
    end
  end

  frodo_ram_small #(.WIDTH(BITS), .DEPTH(256 / WORD)) strings (
      .clk(clk_i),
      .read(take && step_i.source == frodo_array_pkg::STRINGS),
      .read_address(recall_address_q),
      .read_data(recalled),
      .write(give_o && step_i.to_string),
      .write_address(keep_address_q),
      .write_data(word_o)
  );

  // ---- 1 and 2: select and unpack ----

  logic [BITS-1:0] selected, unpacked, fresh_q;
  logic [13:0] place2_q, place3_q, place4_q;
  logic mismatch_q;

  always_comb begin
    case (step_i.source)
      frodo_array_pkg::INPUT: selected = input_q;
      frodo_array_pkg::STRINGS: selected = recalled;
      frodo_array_pkg::SQUEEZE: selected = squeezed_i;
      default: selected = '0;
    endcase
  end

  frodo_array_walker #(.WORD(WORD), .MAX_N(MAX_N)) walker (
      .clk_i, .restart_i(first_i), .level_i, .square_i(step_i.square),
      .by_columns_i(step_i.by_columns), .all_rows_i(step_i.all_rows), .next_i(leaves[1]),
      .row_o(read_row_o), .column_o(read_column_o)
  );

  frodo_array_unpacker #(.WORD(WORD)) unpacker (
      .clk_i, .format_i(step_i.source_format), .level_i, .load_i(leaves[1]), .phase_i(phase1_q),
      .word_i(selected), .elements_o(unpacked)
  );

  assign read_o = leaves[1] && reads_sums;
  assign select_o = leaves[2] && reads_sums;

  always_ff @(posedge clk_i) begin
    if (leaves[1]) place2_q <= {read_row_o, read_column_o};
    if (leaves[2]) place3_q <= place2_q;
    if (leaves[3]) place4_q <= place3_q;
    if (leaves[2]) fresh_q <= unpacked & {BITS{mismatch_q || !step_i.chooses}};
  end

  // ---- 3 and 4: add and write ----

  logic [BITS-1:0] new_q;
  logic [WORD-1:0] nonzero;
  logic with_old;

  // The mismatch only masks data: no enable or address depends on it.
  assign with_old = step_i.uses_old || (step_i.chooses && !mismatch_q);

  for (genvar e = 0; e < WORD; e++) begin : g_element
    logic [15:0] old, term;
    logic [16:0] sum;

    assign old = old_i[16*e+:16];
    assign nonzero[e] = old[14:0] != 0 || (old[15] && level_i != frodo_array_pkg::N640);
    // x + y is x - ~y - 1. As a subtraction, the mask and the inversion join the carry chain's LUTs.
    assign term = (old & {16{with_old}}) ^ {16{!step_i.subtracts}};
    assign sum = {fresh_q[16*e+:16], 1'b0} - {term, !step_i.subtracts};
    always_ff @(posedge clk_i) if (leaves[3]) new_q[16*e+:16] <= sum[16:1];

    logic unused;
    assign unused = sum[0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || start_i) mismatch_q <= 1'b0;
    else mismatch_q <= mismatch_q || (valid_q[3] && step_i.tests && nonzero != 0);
  end

  assign write_o = leaves[4];
  assign {write_row_o, write_column_o} = place4_q;
  assign new_o = new_q;

  // ---- 5 and 6: pack and give ----

  frodo_array_packer #(.WORD(WORD)) packer (
      .clk_i, .restart_i(first_i), .format_i(step_i.sink_format), .level_i,
      .load_i(leaves[4] && gives_bytes), .elements_i(new_q), .pack_i(leaves[5]), .gives_o(packs),
      .word_o
  );

  always_ff @(posedge clk_i) begin
    if (first_i) keep_address_q <= STRING_BITS'(step_i.sink_string) << STRING_WORD_BITS;
    else if (give_o) keep_address_q <= keep_address_q + 1'b1;
  end

  assign give_o = given_q && advance;
  assign out_valid_o = given_q && to_output && !hash_waits;
  // Secrets pass through the same register.
  assign out_data_o = to_output ? word_o & {BITS{given_q}} : '0;

  logic unused;
  assign unused = ^step_i;

`ifndef SYNTHESIS
  always @(posedge clk_i)
    if (!rst_i) begin
      OneStreamAStep : assert (!(step_i.source == frodo_array_pkg::INPUT && step_i.to_output));
      DrainedBetweenSteps : assert (!first_i || valid_q == '0);
      LastSlotFillsAWord : assert (!(valid_q[6] && last_q[6]) || given_q);
    end
`endif
endmodule
