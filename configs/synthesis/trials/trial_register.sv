// Flip-flops with an enable.
module trial_register #(
    parameter int BITS = 64
) (
    input  logic            clk,
    input  logic            enable,
    input  logic [BITS-1:0] in,
    output logic [BITS-1:0] out
);
  always_ff @(posedge clk) if (enable) out <= in;
endmodule
