// A RAM with two ports, each like that of frodo_ram_single_port.
//
// While one port writes a word, the other must not use that word: block RAM leaves it undefined.
module frodo_ram_true_dual_port #(
    parameter int WIDTH   = 16,
    parameter int DEPTH   = 2,
    parameter int STROBES = 1
) (
    input  logic                     clk,
    input  logic                     a_read,
    input  logic [      STROBES-1:0] a_write,
    input  logic [$clog2(DEPTH)-1:0] a_address,
    input  logic [        WIDTH-1:0] a_write_data,
    output logic [        WIDTH-1:0] a_read_data,
    input  logic                     b_read,
    input  logic [      STROBES-1:0] b_write,
    input  logic [$clog2(DEPTH)-1:0] b_address,
    input  logic [        WIDTH-1:0] b_write_data,
    output logic [        WIDTH-1:0] b_read_data
);
  localparam int SLICE = WIDTH / STROBES;

  (* ram_style = "block", no_rw_check *) logic [WIDTH-1:0] words[DEPTH];

  // Several processes write `words`, which IEEE 1800 allows to `always` but not to `always_ff`.
  for (genvar i = 0; i < STROBES; i++) begin : g_strobe
    always @(posedge clk)
      if (a_write[i]) words[a_address][SLICE*i+:SLICE] <= a_write_data[SLICE*i+:SLICE];
    always @(posedge clk)
      if (b_write[i]) words[b_address][SLICE*i+:SLICE] <= b_write_data[SLICE*i+:SLICE];
  end

  always_ff @(posedge clk) if (a_read && a_write == '0) a_read_data <= words[a_address];
  always_ff @(posedge clk) if (b_read && b_write == '0) b_read_data <= words[b_address];
endmodule
