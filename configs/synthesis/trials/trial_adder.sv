// A sum that wraps round.
module trial_adder #(
    parameter int BITS = 16
) (
    input  logic [BITS-1:0] a,
    input  logic [BITS-1:0] b,
    output logic [BITS-1:0] sum
);
  assign sum = a + b;
endmodule
