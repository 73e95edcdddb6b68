// A RAM with one port, which reads or writes in a cycle. A write wins.
//
// A word is on `read_data` from the cycle after `read` until the next read. Each bit of `write`
// covers WIDTH/STROBES bits of the word.
module frodo_ram_single_port #(
    parameter int WIDTH   = 16,
    parameter int DEPTH   = 2,
    parameter int STROBES = 1
) (
    input  logic                     clk,
    input  logic                     read,
    input  logic [      STROBES-1:0] write,
    input  logic [$clog2(DEPTH)-1:0] address,
    input  logic [        WIDTH-1:0] write_data,
    output logic [        WIDTH-1:0] read_data
);
  localparam int SLICE = WIDTH / STROBES;

  (* ram_style = "block" *) logic [WIDTH-1:0] words[DEPTH];

  // Several processes write `words`, which IEEE 1800 allows to `always` but not to `always_ff`.
  for (genvar i = 0; i < STROBES; i++) begin : g_strobe
    always @(posedge clk)
      if (write[i]) words[address][SLICE*i+:SLICE] <= write_data[SLICE*i+:SLICE];
  end

  always_ff @(posedge clk) if (read && write == '0) read_data <= words[address];
endmodule
