// CYCLES pipeline registers in a row. With none, it is a wire.
module delay #(
    parameter int WIDTH  = 1,
    parameter int CYCLES = 1
) (
    input  logic             clk,
    input  logic             reset,
    input  logic [WIDTH-1:0] in,
    output logic [WIDTH-1:0] out
);
  if (CYCLES == 0) begin : g_wire
    wire unused = clk | reset;
    assign out = in;
  end else begin : g_registers
    logic [WIDTH*CYCLES-1:0] stages, shifted;
    assign {out, shifted} = {stages, in};
    always_ff @(posedge clk) stages <= reset ? '0 : shifted;
  end
endmodule
