// LANES multipliers modulo 2^16, between operand registers and product registers.
//
// One operand is an entry of a secret, of which MULTIPLIER_BITS count. An octet of lanes that is
// not enabled keeps its operands, and so does not toggle.
module multipliers #(
    parameter int LANES           = 16,
    parameter int MULTIPLIER_BITS = 16
) (
    input  logic                clk,
    input  logic [ LANES/8-1:0] enable,
    input  logic [16*LANES-1:0] publics,
    input  logic [16*LANES-1:0] secrets,
    output logic [16*LANES-1:0] products  // Two cycles later.
);
  wire unused = ^secrets;

  for (genvar i = 0; i < LANES; i++) begin : g_lane
    logic signed [15:0] public_operand, product;
    logic signed [MULTIPLIER_BITS-1:0] secret_operand;

    always_ff @(posedge clk) begin
      if (enable[i/8]) begin
        public_operand <= publics[16*i+:16];
        secret_operand <= secrets[16*i+:MULTIPLIER_BITS];
      end
      product <= public_operand * 16'(secret_operand);
    end
    assign products[16*i+:16] = product;
  end
endmodule
