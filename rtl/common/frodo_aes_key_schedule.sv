// The round keys of AES-128 (FIPS 197, section 5.2), made one a cycle and then held.
//
// Round key i is bits [128*i +: 128], and is there i cycles after `expand`. That is just ahead of
// a block that enters frodo_aes_pipeline in the cycle after `expand`. Round key 0 is `key` itself,
// which must be held. Byte i of a key is bits [8*i +: 8].
module frodo_aes_key_schedule (
    input  logic          clk,
    input  logic          expand,
    input  logic [ 127:0] key,
    output logic [1407:0] round_keys
);
  logic [127:0] latest, previous, next;
  logic [7:0] next_rcon, rcon;
  logic [10:2] later_round;
  logic [10:1] round;  // One-hot: the round key that is made in this cycle.
  logic [31:0] substituted, first_word;

  assign previous = expand ? key : latest;
  assign rcon = expand ? 8'h01 : next_rcon;
  assign round = expand ? 10'd1 : {later_round, 1'b0};

  for (genvar i = 0; i < 4; i++) begin : g_sbox
    frodo_aes_sbox sbox (
        .in (previous[96+8*((i+1)%4)+:8]),
        .out(substituted[8*i+:8])
    );
  end

  assign first_word = substituted ^ {24'b0, rcon};
  assign next = {4{first_word}} ^ previous ^ (previous << 32) ^ (previous << 64) ^ (previous << 96);

  always_ff @(posedge clk) begin
    later_round <= round[9:1];
    if (round != '0) begin
      latest <= next;
      next_rcon <= (rcon << 1) ^ (rcon[7] ? 8'h1b : 8'h00);
    end
  end

  assign round_keys[127:0] = key;
  for (genvar i = 1; i <= 10; i++) begin : g_round_key
    logic [127:0] held;
    always_ff @(posedge clk) if (round[i]) held <= next;
    assign round_keys[128*i+:128] = held;
  end
endmodule
