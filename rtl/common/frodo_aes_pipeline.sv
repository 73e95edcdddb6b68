// A streaming AES-128 core (FIPS 197, section 5.1): ten rounds, each followed by a register.
//
// It takes a block in every cycle with `advance`, and shows its ciphertext ten such cycles later.
// Without `advance` every stage holds. Byte i of a block is bits [8*i +: 8].
(* keep_hierarchy *)
module frodo_aes_pipeline (
    input  logic          clk,
    input  logic          advance,
    input  logic [1407:0] round_keys,  // From a key schedule, which several cores may share.
    input  logic [ 127:0] plaintext,
    output logic [ 127:0] ciphertext
);
  // MixColumns on one column: byte r becomes 2 (a[r] + a[r+1]) + a[r+1] + a[r+2] + a[r+3].
  function automatic logic [31:0] mix_column(input logic [31:0] a);
    logic [31:0] pairs, carries, doubled;
    pairs = a ^ {a[7:0], a[31:8]};
    carries = (pairs >> 7) & 32'h01010101;
    doubled =
        ((pairs << 1) & 32'hfefefefe) ^ carries ^ (carries << 1) ^ (carries << 3) ^ (carries << 4);
    mix_column = doubled ^ {a[7:0], a[31:8]} ^ {pairs[15:0], pairs[31:16]};
  endfunction

  for (genvar round = 1; round <= 10; round++) begin : g_round
    logic [127:0] entering, mixed, state;

    if (round == 1) begin : g_first
      assign entering = plaintext ^ round_keys[127:0];
    end else begin : g_later
      assign entering = g_round[round-1].state;
    end

    for (genvar c = 0; c < 4; c++) begin : g_column
      logic [31:0] column;
      // SubBytes and ShiftRows: row r comes from r columns further on.
      for (genvar r = 0; r < 4; r++) begin : g_row
        frodo_aes_sbox sbox (
            .in (entering[32*((c+r)%4)+8*r+:8]),
            .out(column[8*r+:8])
        );
      end
      assign mixed[32*c+:32] = round == 10 ? column : mix_column(column);
    end

    always_ff @(posedge clk) if (advance) state <= mixed ^ round_keys[128*round+:128];
  end

  assign ciphertext = g_round[10].state;
endmodule
