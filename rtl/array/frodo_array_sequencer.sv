// Runs an operation's steps, one at a time. It fetches the next while one runs.
module frodo_array_sequencer #(
    parameter int WORD  = 4,
    parameter int MAX_N = 1344
) (
    input  logic clk_i,
    input  logic rst_i,

    input  logic       start_i,
    input  logic [1:0] operation_i,
    input  logic [1:0] level_i,
    input  logic       aes_i,
    input  logic       salted_i,
    output logic       busy_o,
    output logic       done_o,

    // What was started.
    output logic       keygen_o,
    output logic       wiping_o,
    output logic [1:0] level_o,
    output logic       aes_o,

    // The step in hand, which is all zeros between operations, and its first cycle.
    output frodo_array_pkg::step_t step_o,
    output logic                   first_o,
    // In the cycle before that: whether it has a move, of how many slots, and from which string.
    output logic                   move_o,
    output logic [           13:0] slots_o,
    output logic [            3:0] source_string_o,
    input  logic                   step_ends_i
);
  frodo_array_pkg::step_t fetched, next_q, step_q;
  logic [1:0] operation_q, level_q;
  logic [4:0] index_q;
  logic aes_q, salted_q, busy_q, done_q, first_q, wiping_q;
  logic fetching_q;  // `next_q` is loaded in this cycle.
  logic opening_q;  // No step has begun yet.
  logic skip, begin_step, finish;

  frodo_array_program steps (.operation_i(operation_q), .index_i(index_q), .step_o(fetched));

  assign skip = !fetching_q && next_q.salted_only && !salted_q;
  assign finish = step_ends_i && step_q.last;
  assign begin_step = (opening_q && !fetching_q) || (step_ends_i && !step_q.last);

  // A reset starts a wipe, so no secret outlives it.
  always_ff @(posedge clk_i) begin
    if (rst_i || start_i) begin
      operation_q <= rst_i ? frodo_array_pkg::WIPE : operation_i;
      wiping_q <= rst_i || operation_i == frodo_array_pkg::WIPE;
      level_q <= rst_i ? frodo_array_pkg::N640 : level_i;
      aes_q <= !rst_i && aes_i;
      salted_q <= !rst_i && salted_i;
      index_q <= '0;
      busy_q <= 1'b1;
      done_q <= 1'b0;
      first_q <= 1'b0;
      fetching_q <= 1'b1;
      opening_q <= 1'b1;
    end else begin
      if (fetching_q) index_q <= index_q + 5'd1;
      if (begin_step) opening_q <= 1'b0;
      if (done_q) busy_q <= 1'b0;
      if (done_q) wiping_q <= 1'b0;
      done_q <= finish;
      first_q <= begin_step;
      fetching_q <= first_q || skip;
    end
  end

  always_ff @(posedge clk_i) begin
    if (fetching_q) next_q <= fetched;
    if (rst_i || finish) step_q <= '0;
    else if (begin_step) step_q <= next_q;
  end

  // The next step's length, in units of 8 bytes.
  logic [11:0] length, secret;
  assign secret = level_q[1] ? 12'd4 : level_q[0] ? 12'd3 : 12'd2;

  always_comb begin
    case (next_q.length)
      frodo_array_pkg::SECRET: length = secret;
      frodo_array_pkg::SEED_SE: length = salted_q ? secret << 1 : secret;
      frodo_array_pkg::SALT: length = secret << 1;
      frodo_array_pkg::SEED_A: length = 12'd2;
      frodo_array_pkg::PACKED_SQUARE: length = level_q == frodo_array_pkg::N640 ? 12'd15 : 12'd16;
      frodo_array_pkg::SQUARE: length = 12'd16;
      frodo_array_pkg::MATRIX: length = {frodo_array_pkg::n_of(level_q), 1'b0};
      frodo_array_pkg::LONGEST_ROW: length = 12'(MAX_N / 4);
      default: length = 12'd64;
    endcase
  end

  assign slots_o = 14'(length) << $clog2(4 / WORD);
  assign source_string_o = next_q.source_string;
  assign move_o = begin_step && next_q.kind != frodo_array_pkg::AS &&
      next_q.kind != frodo_array_pkg::SA;
  assign step_o = step_q;
  assign first_o = first_q;
  assign busy_o = busy_q;
  assign done_o = done_q;
  assign keygen_o = operation_q == frodo_array_pkg::KEYGEN;
  assign wiping_o = wiping_q;
  assign level_o = level_q;
  assign aes_o = aes_q;

`ifndef SYNTHESIS
  always @(posedge clk_i)
    if (!rst_i) begin
      StartsWhenIdle : assert (!(start_i && busy_q));
      StepOutlastsTheFetch : assert (!(begin_step && (first_q || fetching_q || skip)));
    end
`endif
endmodule
