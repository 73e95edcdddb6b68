// A RAM with a read port and a write port (simple dual-port).
//
// A word is on `read_data` from the cycle after `read` until the next read. A read of the word that
// is being written gives the old one. Each bit of `write` covers WIDTH/STROBES bits of the word.
module frodo_ram_dual_port #(
    parameter int WIDTH   = 16,
    parameter int DEPTH   = 2,
    parameter int STROBES = 1
) (
    input  logic                     clk,
    input  logic                     read,
    input  logic [$clog2(DEPTH)-1:0] read_address,
    output logic [        WIDTH-1:0] read_data,
    input  logic [      STROBES-1:0] write,
    input  logic [$clog2(DEPTH)-1:0] write_address,
    input  logic [        WIDTH-1:0] write_data
);
  localparam int SLICE = WIDTH / STROBES;

  (* ram_style = "block" *) logic [WIDTH-1:0] words[DEPTH];

  // Several processes write `words`, which IEEE 1800 allows to `always` but not to `always_ff`.
  for (genvar i = 0; i < STROBES; i++) begin : g_strobe
    always @(posedge clk)
      if (write[i]) words[write_address][SLICE*i+:SLICE] <= write_data[SLICE*i+:SLICE];
  end

  always_ff @(posedge clk) if (read) read_data <= words[read_address];
endmodule
