// frodo_ram_dual_port for a few words: on an FPGA it is made of LUTs, and takes no block RAM.
module frodo_ram_small #(
    parameter int WIDTH = 16,
    parameter int DEPTH = 2
) (
    input  logic                     clk,
    input  logic                     read,
    input  logic [$clog2(DEPTH)-1:0] read_address,
    output logic [        WIDTH-1:0] read_data,
    input  logic                     write,
    input  logic [$clog2(DEPTH)-1:0] write_address,
    input  logic [        WIDTH-1:0] write_data
);
  (* ram_style = "distributed" *) logic [WIDTH-1:0] words[DEPTH];

  always_ff @(posedge clk) if (write) words[write_address] <= write_data;
  always_ff @(posedge clk) if (read) read_data <= words[read_address];
endmodule
