// Turns read beats into the engine's input stream. Its FIFO has room for every beat asked for.
module frodo_axi_reader #(
    parameter int WORD = 4
) (
    input logic clk_i,
    input logic rst_i,
    input logic wipe_i,

    input frodo_axi_pkg::burst_t burst_i,
    input logic                  beat_i,
    input logic                  first_i,  // Of its burst.
    input logic [16*WORD-1:0]    data_i,

    output logic               valid_o,
    input  logic               ready_i,
    output logic [16*WORD-1:0] data_o
);
  localparam int BITS = 16 * WORD, SKEW_BITS = $clog2(2 * WORD);

  logic [2*BITS-9:0] window_q;  // The last two beats, less a byte that no word needs.
  logic [SKEW_BITS-1:0] shift_q;
  logic push_q, empty, unused_full;

  always_ff @(posedge clk_i) begin
    if (rst_i || wipe_i) begin
      window_q <= '0;
      shift_q  <= '0;
      push_q   <= 1'b0;
    end else begin
      if (beat_i) begin
        window_q <= {data_i, window_q[BITS+:BITS-8]};
        shift_q  <= burst_i.skew[SKEW_BITS-1:0] - 1'b1;
      end
      push_q <= beat_i && !(first_i && burst_i.opens && burst_i.skew != 0);
    end
  end

  frodo_axi_fifo #(.WIDTH(BITS), .DEPTH(frodo_axi_pkg::FIFO_WORDS)) fifo (
      .clk_i, .rst_i, .wipe_i, .push_i(push_q), .data_i(BITS'(window_q >> {shift_q, 3'b000})),
      .full_o(unused_full), .pop_i(valid_o && ready_i), .data_o, .empty_o(empty)
  );

  assign valid_o = !empty;

  logic unused;
  assign unused = ^burst_i;
endmodule
