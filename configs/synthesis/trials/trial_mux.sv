// One of INPUTS words.
module trial_mux #(
    parameter int BITS   = 64,
    parameter int INPUTS = 2
) (
    input  logic [$clog2(INPUTS)-1:0] select,
    input  logic [   INPUTS*BITS-1:0] in,
    output logic [          BITS-1:0] out
);
  assign out = in[BITS*select+:BITS];
endmodule
