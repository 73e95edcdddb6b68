// Trivium, BITS steps a cycle (64 at most). Bit i of the state is the specification's s(i + 1).
// It is here for its size only, and has not been simulated.
module trial_trivium #(
    parameter int BITS = 32
) (
    input  logic            clk,
    input  logic            load,
    input  logic            advance,
    input  logic [    79:0] key,
    input  logic [    79:0] iv,
    output logic [BITS-1:0] stream
);
  logic [287:0] state, s;
  logic t1, t2, t3;

  always_comb begin
    s = state;
    for (int i = 0; i < BITS; i++) begin
      t1 = s[65] ^ s[92];
      t2 = s[161] ^ s[176];
      t3 = s[242] ^ s[287];
      stream[i] = t1 ^ t2 ^ t3;
      t1 = t1 ^ (s[90] & s[91]) ^ s[170];
      t2 = t2 ^ (s[174] & s[175]) ^ s[263];
      t3 = t3 ^ (s[285] & s[286]) ^ s[68];
      s = {s[286:177], t2, s[175:93], t1, s[91:0], t3};
    end
  end

  always_ff @(posedge clk)
    if (load) state <= {3'b111, 112'b0, iv, 13'b0, key};
    else if (advance) state <= s;
endmodule
