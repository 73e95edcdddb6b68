// Starts and ends operations, and keeps their status.
//
// Whatever cuts an operation short is a stop. It resets the engine, which wipes itself, lets the
// outstanding bursts end, and then wipes the DMA. A reset does the same. Busy falls with the last
// burst, since a driver may start again at once: such a start is taken, and waits for the wipe.
module frodo_axi_control (
    input logic clk_i,
    input logic rst_i,

    // From the registers.
    input logic       start_i,
    input logic       abort_i,
    input logic       zeroize_i,
    input logic [3:0] refusal_i,  // Why CONFIG cannot start, or NONE.

    // To the registers.
    output logic        accept_o,  // A start is taken.
    output logic        busy_o,
    output logic        wiping_o,
    output logic        done_o,
    output logic [ 3:0] error_o,
    output logic [31:0] fault_address_o,
    output logic [31:0] compute_cycles_o,
    output logic [31:0] transfer_cycles_o,
    output logic        succeeds_o,
    output logic        raises_o,

    output logic engine_reset_o,
    output logic engine_start_o,
    input  logic engine_busy_i,
    input  logic engine_stalled_i,
    input  logic bad_key_i,

    output logic        dma_run_o,
    output logic        dma_wipe_o,
    input  logic        dma_arrived_i,
    input  logic        dma_quiet_i,
    input  logic        dma_ended_i,
    input  logic        dma_writing_i,
    input  logic        dma_refused_i,
    input  logic [31:0] dma_oldest_i,
    input  logic        dma_beyond_i
);
  localparam logic [3:0] NONE = frodo_axi_registers_pkg::error_code__NONE;
  localparam logic [3:0] BUSY = frodo_axi_registers_pkg::error_code__BUSY;
  localparam logic [3:0] BAD_KEY = frodo_axi_registers_pkg::error_code__BAD_KEY;
  localparam logic [3:0] DMA_READ = frodo_axi_registers_pkg::error_code__DMA_READ;
  localparam logic [3:0] DMA_WRITE = frodo_axi_registers_pkg::error_code__DMA_WRITE;
  localparam logic [3:0] ABORTED = frodo_axi_registers_pkg::error_code__ABORTED;
  localparam logic [1:0] READY = 0, RUN = 1, DRAIN = 2, WIPE = 3;
  localparam int WIPE_BITS = $clog2(frodo_axi_pkg::FIFO_WORDS);

  logic [1:0] state_d, state_q;
  logic [3:0] cause_q, error_q;
  logic [WIPE_BITS:0] wiped_q;  // Words of each FIFO. The top bit says that all are.
  logic [31:0] fault_address_q, compute_q, transfer_q;
  logic stopping_q;  // The operation has failed, and waits for its bursts.
  logic busy_q, done_q, launched_q, engine_start_q, engine_reset_q;
  logic start, running, dma_fails, stop, wiped, fails, computing;

  assign start = start_i && !abort_i && !zeroize_i;
  assign accept_o = start && !busy_q && refusal_i == NONE;
  assign running = state_q == RUN;
  assign dma_fails = running && (dma_refused_i || dma_beyond_i);
  assign stop = !stopping_q &&
      (zeroize_i || (abort_i && busy_q) || dma_fails || (running && bad_key_i));
  assign wiped = state_q == WIPE && wiped_q[WIPE_BITS] && !engine_busy_i;
  assign succeeds_o = running && dma_ended_i && !stop;
  assign fails = stopping_q && dma_quiet_i;
  assign raises_o = fails || (start && !accept_o);

  always_comb begin
    case (state_q)
      READY: state_d = accept_o || busy_q ? RUN : READY;
      RUN: state_d = dma_ended_i ? READY : RUN;
      DRAIN: state_d = dma_quiet_i ? WIPE : DRAIN;
      default: state_d = wiped ? READY : WIPE;
    endcase
    if (stop) state_d = DRAIN;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      state_q <= DRAIN;
      busy_q <= 1'b0;
      stopping_q <= 1'b0;
      engine_reset_q <= 1'b0;
    end else begin
      state_q <= state_d;
      busy_q <= accept_o || (busy_q && !succeeds_o && !fails);
      stopping_q <= (stop && busy_q) || (stopping_q && !fails);
      engine_reset_q <= stop;
    end
  end

  always_ff @(posedge clk_i) begin
    if (stop)
      cause_q <= dma_fails ? (dma_writing_i ? DMA_WRITE : DMA_READ) : bad_key_i ? BAD_KEY : ABORTED;
    if (state_q != WIPE) wiped_q <= '0;
    else if (!wiped_q[WIPE_BITS]) wiped_q <= wiped_q + 1'b1;
    // The engine starts on the first beat, late enough that it need not wait for the next burst.
    launched_q <= running && (launched_q || dma_arrived_i);
    engine_start_q <= !rst_i && running && !launched_q && dma_arrived_i;
  end

  // ---- What the registers show ----

  always_ff @(posedge clk_i) begin
    if (rst_i || (start && !busy_q)) begin
      done_q <= 1'b0;
      fault_address_q <= '0;
    end else begin
      if (succeeds_o) done_q <= 1'b1;
      if (running && dma_refused_i) fault_address_q <= dma_oldest_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) error_q <= NONE;
    else if (fails) error_q <= cause_q;
    else if (start) error_q <= busy_q ? BUSY : refusal_i;
  end

  assign computing = running && engine_busy_i && !engine_stalled_i;

  always_ff @(posedge clk_i) begin
    if (rst_i || accept_o) begin
      compute_q  <= '0;
      transfer_q <= '0;
    end else if (busy_q) begin
      if (computing && compute_q != '1) compute_q <= compute_q + 32'd1;
      if (!computing && transfer_q != '1) transfer_q <= transfer_q + 32'd1;
    end
  end

  assign busy_o = busy_q;
  assign wiping_o = state_q == DRAIN || state_q == WIPE;
  assign done_o = done_q;
  assign error_o = error_q;
  assign fault_address_o = fault_address_q;
  assign compute_cycles_o = compute_q;
  assign transfer_cycles_o = transfer_q;
  assign engine_reset_o = rst_i || engine_reset_q;
  assign engine_start_o = engine_start_q;
  assign dma_run_o = running;
  assign dma_wipe_o = state_q == WIPE;

`ifndef SYNTHESIS
  always @(posedge clk_i)
    if (!rst_i) begin
      QuietWhenIdle : assert (busy_q || dma_quiet_i);
      EngineEndsFirst : assert (!(succeeds_o && engine_busy_i));
    end
`endif
endmodule
