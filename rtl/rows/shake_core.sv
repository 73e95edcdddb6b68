// The SHAKE core: the Keccak state, UNROLL rounds a cycle, and an output register.
//
// A block takes P = 24/UNROLL + 1 cycles: one in which the core is `ready` and may absorb, and then
// the rounds. The last round also fills the output register, and waits if that is not yet taken.
module shake_core #(
    parameter int UNROLL = 1
) (
    input  logic                             clk,
    input  logic                             reset,    // Drops the work in hand, and the offer.
    output logic                             ready,
    input  logic                             absorb,   // XOR `absorbed` into the state.
    input  logic                             fresh,    // Take the state as zero for that.
    input  logic [frodo_pkg::BLOCK_BITS-1:0] absorbed,
    input  logic                             permute,  // Then permute the state.
    input  logic                             squeeze,  // Permute it, and offer the result.
    output logic                             offered,
    output logic [frodo_pkg::BLOCK_BITS-1:0] block,
    input  logic                             take
);
  logic [1599:0] state, permuted;
  logic [4:0] step;
  logic permuting, squeezing, last_step, advance, deliver;

  frodo_keccak_rounds #(.UNROLL(UNROLL)) rounds (.step, .state_in(state), .state_out(permuted));

  assign ready = !permuting;
  assign last_step = step == 5'(24 / UNROLL - 1);
  assign advance = permuting && !(last_step && squeezing && offered && !take);
  assign deliver = advance && last_step && squeezing;

  always_ff @(posedge clk) begin
    if (advance) state <= permuted;
    else if (absorb) state <= (fresh ? '0 : state) ^ 1600'(absorbed);
    if (deliver) block <= permuted[frodo_pkg::BLOCK_BITS-1:0];
  end

  always_ff @(posedge clk) begin
    if (reset) begin
      {permuting, squeezing, offered, step} <= '0;
    end else begin
      if (ready) {permuting, squeezing} <= {permute || squeeze, squeeze};
      else if (advance) {permuting, step} <= last_step ? '0 : {1'b1, step + 5'd1};
      offered <= deliver || (offered && !take);
    end
  end
endmodule
