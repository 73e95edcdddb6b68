// Turns the engine's output stream into write beats. Its FIFO has every word of a burst announced.
module frodo_axi_writer #(
    parameter int WORD = 4
) (
    input logic clk_i,
    input logic rst_i,
    input logic wipe_i,

    input  logic               valid_i,
    output logic               ready_o,
    input  logic [16*WORD-1:0] data_i,

    input  frodo_axi_pkg::burst_t burst_i,
    input  logic                  offer_i,
    input  logic                  beat_i,   // The offer is taken.
    input  logic                  first_i,  // Of its burst.
    input  logic                  last_i,
    output logic [16*WORD-1:0]    data_o,
    output logic [ 2*WORD-1:0]    strobes_o
);
  localparam int BYTES = 2 * WORD, BITS = 8 * BYTES, SKEW_BITS = $clog2(BYTES);

  logic [BITS-1:0] word, shifted;
  logic [BITS-9:0] rest_q;  // Of the word before.
  logic [BYTES-1:0] from_word;
  logic [SKEW_BITS-1:0] skew;
  logic full, only_rest, unused_empty;

  assign skew = burst_i.skew[SKEW_BITS-1:0];
  assign only_rest = last_i && burst_i.closes && skew != 0;

  frodo_axi_fifo #(.WIDTH(BITS), .DEPTH(frodo_axi_pkg::FIFO_WORDS)) fifo (
      .clk_i, .rst_i, .wipe_i, .push_i(valid_i && !full), .data_i, .full_o(full),
      .pop_i(beat_i && !only_rest), .data_o(word), .empty_o(unused_empty)
  );

  always_ff @(posedge clk_i) begin
    if (wipe_i) rest_q <= '0;
    else if (beat_i) rest_q <= word[BITS-1:8];
  end

  assign shifted = BITS'({word, rest_q} >> {~skew, 3'b000});
  assign from_word = {BYTES{1'b1}} << skew;
  assign strobes_o = !offer_i ? '0 : first_i && burst_i.opens ? from_word :
      only_rest ? ~from_word : '1;
  assign ready_o = !full;

  // The other lanes would show bytes of another buffer, which may be secret.
  for (genvar i = 0; i < BYTES; i++) begin : g_byte
    assign data_o[8*i+:8] = strobes_o[i] ? shifted[8*i+:8] : '0;
  end

  logic unused;
  assign unused = ^burst_i;

`ifndef SYNTHESIS
  always @(posedge clk_i) if (!rst_i && wipe_i) WipedWithZeros : assert (data_i == '0);
`endif
endmodule
