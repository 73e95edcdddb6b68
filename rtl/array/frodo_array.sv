// A FrodoKEM engine that streams its keys and ciphertext, and multiplies on an array.
// docs/array.md has its ports, the order of its streams and its timing.
module frodo_array #(
    parameter int WORD       = 4,    // Elements in a word: 1, 2 or 4.
    parameter int CORES      = 1,    // Rows of A at a time: 1 to 8.
    parameter int AES_CORES  = 1,    // 0 leaves out the AES sets.
    parameter int SHAKE_ROWS = 1,    // 0 leaves out the SHAKE sets, and all Keccak cores but one.
    parameter int DSP_LANES  = 0,
    parameter int MAX_N      = 1344
) (
    input logic clk_i,
    input logic rst_i,  // Synchronous. It ends any operation, and starts a wipe.

    input  logic       start_i,      // Ignored while busy.
    input  logic [1:0] operation_i,  // Key generation, encapsulation, decapsulation or a wipe.
    input  logic [1:0] level_i,      // n is 640, 976 or 1344.
    input  logic       aes_i,
    input  logic       salted_i,
    output logic       supported_o,  // Otherwise a start with these is ignored.
    output logic       busy_o,
    output logic       done_o,       // The last busy cycle.
    output logic       refused_o,    // An entry of S was outside -12 to 12. There is no output.

    input  logic               in_valid_i,
    output logic               in_ready_o,
    input  logic [16*WORD-1:0] in_data_i,
    output logic               out_valid_o,
    input  logic               out_ready_i,
    output logic [16*WORD-1:0] out_data_o
);
  if (WORD != 1 && WORD != 2 && WORD != 4) begin : g_check_word
    $error("WORD must be 1, 2 or 4");
  end
  if (CORES < 1 || CORES > 8) begin : g_check_cores
    $error("CORES must be 1 to 8");
  end
  if (AES_CORES < 0 || (AES_CORES == 0 && SHAKE_ROWS == 0)) begin : g_check_sets
    $error("AES_CORES or SHAKE_ROWS must be above 0");
  end
  if (MAX_N != 640 && MAX_N != 976 && MAX_N != 1344) begin : g_check_n
    $error("MAX_N must be 640, 976 or 1344");
  end

  localparam int BITS = 16 * WORD;

  frodo_array_pkg::step_t step;
  logic [13:0] slots;
  logic [3:0] source_string;
  logic [1:0] started_level, level;
  logic start, keygen, wiping, aes, first, move, move_ends, product_ends, small_product;

  assign supported_o = operation_i == frodo_array_pkg::WIPE ||
      (level_i != 2'd3 && frodo_array_pkg::n_of(level_i) <= 11'(MAX_N) &&
       (aes_i ? AES_CORES != 0 : SHAKE_ROWS != 0));
  assign start = start_i && supported_o && !busy_o;
  // So that the logic of the sets that are left out goes too.
  assign level = started_level & {MAX_N > 976, MAX_N > 640};
  assign small_product = step.kind == frodo_array_pkg::SMALL_PRODUCT;

  frodo_array_sequencer #(.WORD(WORD), .MAX_N(MAX_N)) sequencer (
      .clk_i, .rst_i, .start_i(start), .operation_i, .level_i, .aes_i, .salted_i, .busy_o, .done_o,
      .keygen_o(keygen), .wiping_o(wiping), .level_o(started_level), .aes_o(aes), .step_o(step),
      .first_o(first), .move_o(move), .slots_o(slots), .source_string_o(source_string),
      .step_ends_i(move_ends || product_ends)
  );

  // ---- Moves ----

  logic [BITS*CORES-1:0] generated, words;
  logic [BITS-1:0] bytes, move_old, move_new;
  logic [10:0] move_read_column, move_write_column;
  logic [2:0] move_read_row, move_write_row;
  logic offered, squeeze, hash_full, give, move_read, move_select, move_write, too_wide;
  logic moved_valid, generated_valid, array_ready, last_word;

  frodo_array_mover #(.WORD(WORD), .MAX_N(MAX_N)) mover (
      .clk_i, .rst_i, .start_i(start), .wiping_i(wiping), .level_i(level), .move_i(move),
      .slots_i(slots), .source_string_i(source_string), .step_i(step), .first_i(first),
      .ends_o(move_ends), .refused_i(refused_o),
      .in_valid_i, .in_ready_o, .in_data_i, .out_valid_o, .out_ready_i, .out_data_o,
      .offered_i(offered), .squeeze_o(squeeze), .squeezed_i(generated[BITS-1:0]),
      .hash_full_i(hash_full), .give_o(give), .word_o(bytes),
      .read_o(move_read), .read_row_o(move_read_row), .read_column_o(move_read_column),
      .select_o(move_select), .old_i(move_old), .write_o(move_write), .write_row_o(move_write_row),
      .write_column_o(move_write_column), .new_o(move_new),
      .array_valid_o(moved_valid), .array_ready_i(array_ready)
  );

  frodo_array_generator #(
      .WORD(WORD), .CORES(CORES), .AES_CORES(AES_CORES), .SHAKE_ROWS(SHAKE_ROWS)
  ) generator (
      .clk_i, .rst_i, .keygen_i(keygen), .wiping_i(wiping), .level_i(level), .aes_i(aes),
      .step_i(step), .first_i(first), .give_i(give), .word_i(bytes), .hash_full_o(hash_full),
      .offered_o(offered), .squeeze_i(squeeze), .valid_o(generated_valid), .ready_i(array_ready),
      .last_word_i(last_word), .words_o(generated)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i || start) refused_o <= 1'b0;
    else refused_o <= refused_o || too_wide;
  end

  // ---- Products ----

  logic [128*WORD-1:0] array_old, array_word;
  logic [127:0] array_column;
  logic [48*WORD-1:0] tile;
  logic [10:0] s_column, array_read_column, array_write_column;
  logic [CORES-1:0] load2;
  logic [WORD-1:0] keep2;
  logic [2:0] position1;
  logic [1:0] column2;
  logic read_s, array_read, array_write, ring, used2, round2;

  always_comb begin
    words = generated;
    if (small_product) words[BITS-1:0] = move_old;
  end

  frodo_array_product #(.WORD(WORD), .CORES(CORES), .MAX_N(MAX_N)) product (
      .clk_i, .rst_i, .level_i(level), .kind_i(step.kind), .first_i(first), .ends_o(product_ends),
      .valid_i(generated_valid || moved_valid), .ready_o(array_ready), .last_word_o(last_word),
      .read_s_o(read_s), .s_column_o(s_column), .read_sums_o(array_read),
      .read_column_o(array_read_column), .write_o(array_write), .write_column_o(array_write_column),
      .ring_o(ring), .position1_o(position1), .keep2_o(keep2), .used2_o(used2), .column2_o(column2),
      .load2_o(load2), .round2_o(round2)
  );

  frodo_array_lanes #(.WORD(WORD), .CORES(CORES), .DSP_LANES(DSP_LANES)) lanes (
      .clk_i, .enable_i(step.kind != frodo_array_pkg::MOVE), .wiping_i(wiping), .ring_i(ring),
      .words1_i(words), .position1_i(position1), .old2_i(array_old), .keep2_i(keep2),
      .tile2_i(tile), .used2_i(used2), .column2_i(column2), .load2_i(load2), .round2_i(round2),
      .word_o(array_word), .column_o(array_column)
  );

  // ---- Memories ----

  frodo_array_sums #(.WORD(WORD), .MAX_N(MAX_N)) sums (
      .clk_i, .kind_i(step.kind), .by_columns_i(step.by_columns), .all_rows_i(step.all_rows),
      .move_read_i(move_read), .move_read_row_i(move_read_row),
      .move_read_column_i(move_read_column), .move_select_i(move_select), .move_old_o(move_old),
      .move_write_i(move_write && step.to_sums), .move_write_row_i(move_write_row),
      .move_write_column_i(move_write_column), .move_new_i(move_new),
      .array_read_i(array_read), .array_read_column_i(array_read_column), .array_old_o(array_old),
      .array_write_i(array_write), .array_write_column_i(array_write_column),
      .array_word_i(array_word), .array_column_i(array_column)
  );

  // A wipe reads the zeros that it writes, to clear the RAM's output register.
  frodo_array_secret #(.WORD(WORD), .MAX_N(MAX_N), .DSP_LANES(DSP_LANES)) s (
      .clk_i, .write_i(move_write && step.to_s), .all_rows_i(step.all_rows),
      .write_row_i(move_write_row), .write_column_i(move_write_column), .entries_i(move_new),
      .too_wide_o(too_wide), .read_i(read_s || (wiping && move_read)), .read_column_i(s_column),
      .tile_o(tile)
  );

`ifndef SYNTHESIS
  always @(posedge clk_i)
    if (!rst_i) begin
      OneReaderOfSums : assert (!(move_read && array_read));
      OneWriterOfSums : assert (!(move_write && array_write));
    end
`endif
endmodule
