// Feeds the engine's input stream from memory, and drains its output stream there, over AXI4.
// A beat is one of the engine's words, so on a wider bus it is a narrow transfer.
module frodo_axi_dma #(
    parameter int WORD      = 4,
    parameter int DATA_BITS = 64
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                                 run_i,   // Once low, no burst is announced.
    input  logic                                 wipe_i,  // For FIFO_WORDS cycles, when quiet.
    input  logic [                          1:0] operation_i,
    input  logic [                          1:0] level_i,
    input  logic                                 salted_i,
    input  logic [32*frodo_axi_pkg::BUFFERS-1:0] addresses_i,
    output logic                                 arrived_o,  // A beat was read.
    output logic                                 quiet_o,    // No burst is outstanding.
    output logic                                 ended_o,    // And none is left.
    output logic                                 writing_o,
    output logic                                 refused_o,  // The bus refused the oldest burst,
    output logic [                         31:0] oldest_o,   // which has this address.
    output logic                                 beyond_o,   // A buffer runs on above 4 GiB.

    output logic               in_valid_o,
    input  logic               in_ready_i,
    output logic [16*WORD-1:0] in_data_o,
    input  logic               out_valid_i,
    output logic               out_ready_o,
    input  logic [16*WORD-1:0] out_data_i,

    // The five channels. Responses and read beats are always taken.
    output logic [           31:0] address_o,
    output logic [            7:0] len_o,
    output logic                   arvalid_o,
    input  logic                   arready_i,
    input  logic                   rvalid_i,
    input  logic [  DATA_BITS-1:0] rdata_i,
    input  logic                   rerror_i,
    output logic                   awvalid_o,
    input  logic                   awready_i,
    output logic                   wvalid_o,
    input  logic                   wready_i,
    output logic [  DATA_BITS-1:0] wdata_o,
    output logic [DATA_BITS/8-1:0] wstrb_o,
    output logic                   wlast_o,
    input  logic                   bvalid_i,
    input  logic                   berror_i
);
  localparam int BITS = 16 * WORD, LANES = DATA_BITS / BITS;

  frodo_axi_pkg::burst_t next, burst;
  logic [frodo_axi_pkg::BURST_BITS-1:0] beat_q;
  logic [BITS-1:0] read_word, write_word;
  logic [2*WORD-1:0] strobes;
  logic [5:0] lane;
  logic announce, valid, ended, beyond, full, no_burst, beat, first, last, unused_full;
  logic arrived_q, answered_q, refused_q;

  frodo_axi_bursts #(.WORD(WORD)) bursts (
      .clk_i, .rst_i, .run_i, .operation_i, .level_i, .salted_i, .addresses_i, .ended_o(ended),
      .beyond_o(beyond), .taken_i(in_valid_o && in_ready_i), .given_i(out_valid_i && out_ready_o),
      .quiet_i(quiet_o), .room_i(!full), .announce_o(announce), .burst_o(next), .writing_o,
      .address_o, .valid_o(valid), .ready_i(writing_o ? awready_i : arready_i)
  );

  assign len_o = 8'(next.len);
  assign arvalid_o = valid && !writing_o;
  assign awvalid_o = valid && writing_o;
  assign ended_o = ended && quiet_o;
  assign beyond_o = beyond && quiet_o;

  // ---- Bursts whose beats have yet to cross ----

  frodo_axi_fifo #(
      .WIDTH(frodo_axi_pkg::BURST_T_BITS), .DEPTH(frodo_axi_pkg::OUTSTANDING)
  ) unmoved (
      .clk_i, .rst_i, .wipe_i(1'b0), .push_i(announce), .data_i(next), .full_o(unused_full),
      .pop_i(beat && last), .data_o(burst), .empty_o(no_burst)
  );

  assign wvalid_o = writing_o && !no_burst;
  assign wlast_o = wvalid_o && last;
  assign beat = rvalid_i || (wvalid_o && wready_i);
  assign first = beat_q == 0;
  assign last = beat_q == burst.len;
  assign lane = (burst.lane + 6'(beat_q)) & 6'(LANES - 1);

  always_ff @(posedge clk_i) begin
    if (rst_i) beat_q <= '0;
    else if (beat) beat_q <= last ? '0 : beat_q + 1'b1;
  end

  always_comb begin
    read_word = rdata_i[BITS-1:0];
    for (int i = 1; i < LANES; i++) if (lane == 6'(i)) read_word = rdata_i[BITS*i+:BITS];
  end

  assign wdata_o = {LANES{write_word}};
  for (genvar i = 0; i < LANES; i++) begin : g_lane
    assign wstrb_o[2*WORD*i+:2*WORD] = lane == 6'(i) ? strobes : '0;
  end

  frodo_axi_reader #(.WORD(WORD)) reader (
      .clk_i, .rst_i, .wipe_i, .burst_i(burst), .beat_i(rvalid_i), .first_i(first),
      .data_i(read_word), .valid_o(in_valid_o), .ready_i(in_ready_i), .data_o(in_data_o)
  );

  frodo_axi_writer #(.WORD(WORD)) writer (
      .clk_i, .rst_i, .wipe_i, .valid_i(out_valid_i), .ready_o(out_ready_o), .data_i(out_data_i),
      .burst_i(burst), .offer_i(wvalid_o), .beat_i(wvalid_o && wready_i), .first_i(first),
      .last_i(last), .data_o(write_word), .strobes_o(strobes)
  );

  // ---- Bursts that have yet to be answered ----

  frodo_axi_fifo #(.WIDTH(32), .DEPTH(frodo_axi_pkg::OUTSTANDING)) unanswered (
      .clk_i, .rst_i, .wipe_i(1'b0), .push_i(announce), .data_i(address_o), .full_o(full),
      .pop_i(answered_q), .data_o(oldest_o), .empty_o(quiet_o)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      arrived_q  <= 1'b0;
      answered_q <= 1'b0;
      refused_q  <= 1'b0;
    end else begin
      arrived_q  <= rvalid_i;
      answered_q <= (rvalid_i && last) || bvalid_i;
      refused_q  <= (rvalid_i && rerror_i) || (bvalid_i && berror_i);
    end
  end

  assign arrived_o = arrived_q;
  assign refused_o = refused_q;

`ifndef SYNTHESIS
  always @(posedge clk_i)
    if (!rst_i) begin
      BeatsWereAskedFor : assert (!rvalid_i || (!writing_o && !no_burst));
      ResponsesWereAskedFor : assert (!bvalid_i || (writing_o && !quiet_o));
      WipesWhenQuiet : assert (!wipe_i || quiet_o);
    end
`endif
endmodule
