// A FIFO whose oldest word shows on `data_o`. DEPTH is a power of two.
module frodo_axi_fifo #(
    parameter int WIDTH = 16,
    parameter int DEPTH = 2
) (
    input logic clk_i,
    input logic rst_i,
    input logic wipe_i,  // Empties it. In DEPTH cycles, `data_i` replaces every word.

    input  logic             push_i,
    input  logic [WIDTH-1:0] data_i,
    output logic             full_o,
    input  logic             pop_i,
    output logic [WIDTH-1:0] data_o,
    output logic             empty_o
);
  localparam int BITS = $clog2(DEPTH);

  (* ram_style = "distributed" *) logic [WIDTH-1:0] words[DEPTH];
  logic [BITS-1:0] write_d, write_q, read_d, read_q;
  logic full_q, empty_q;

  assign write_d = write_q + 1'b1;
  assign read_d  = read_q + 1'b1;

  always_ff @(posedge clk_i) if (push_i || wipe_i) words[write_q] <= data_i;

  always_ff @(posedge clk_i) begin
    if (rst_i || wipe_i) begin
      write_q <= rst_i ? '0 : write_d;
      read_q <= rst_i ? '0 : write_d;
      full_q <= 1'b0;
      empty_q <= 1'b1;
    end else begin
      if (push_i) write_q <= write_d;
      if (pop_i) read_q <= read_d;
      if (push_i != pop_i) begin
        full_q  <= push_i && write_d == read_q;
        empty_q <= pop_i && read_d == write_q;
      end
    end
  end

  assign data_o  = words[read_q];
  assign full_o  = full_q;
  assign empty_o = empty_q;

`ifndef SYNTHESIS
  always @(posedge clk_i)
    if (!rst_i && !wipe_i) begin
      NoOverflow : assert (!(push_i && full_q));
      NoUnderflow : assert (!(pop_i && empty_q));
    end
`endif
endmodule
