// The reference RTL's SHAKE core, behind the valid/ready ports that the model asks of an own core.
module keccak_sponge (
    input  logic          clock,
    input  logic          reset,
    input  logic          in_valid,
    output logic          in_ready,
    input  logic [1343:0] in_block,
    input  logic          in_first,
    input  logic [  31:0] in_squeeze,
    output logic          out_valid,
    input  logic          out_ready,
    output logic [1343:0] out_block
);
  logic ready, accept;
  logic [31:0] owed, wanted;  // Blocks whose permutation has not begun, before and in this cycle.

  assign in_ready = ready && owed == 0;
  assign accept = in_valid && in_ready;
  assign wanted = accept ? in_squeeze : owed;

  always_ff @(posedge clock)
    if (reset) owed <= 0;
    else if (ready && wanted != 0) owed <= wanted - 1;

  shake_core core (
      .clk(clock), .reset, .ready,
      .absorb(accept), .fresh(in_first), .absorbed(in_block), .permute(accept), .squeeze(wanted != 0),
      .offered(out_valid), .block(out_block), .take(out_ready)
  );
endmodule
