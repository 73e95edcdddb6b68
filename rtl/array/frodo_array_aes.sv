// Makes the rows of a group by AES. Row c's words come c cycles after row 0's, and cannot wait.
//
// A core serves consecutive rows in consecutive cycles, so the requests simply pass down the rows.
module frodo_array_aes #(
    parameter int WORD      = 4,
    parameter int CORES     = 1,  // The rows of a group.
    parameter int AES_CORES = 1
) (
    input  logic                     clk_i,
    input  logic                     rst_i,
    input  logic [              1:0] level_i,
    input  logic                     start_i,
    input  logic                     ring_i,   // Leave the ring its gap after each group.
    input  logic [            127:0] key_i,
    output logic                     valid_o,  // For row 0.
    output logic [16*WORD*CORES-1:0] words_o
);
  localparam int ROUNDS = 10;
  localparam int WORDS = 8 / WORD;  // In a block.
  localparam int SHARE = (CORES + AES_CORES - 1) / AES_CORES;  // The rows that a core serves.
  localparam int PERIOD = WORDS > SHARE ? WORDS : SHARE;
  localparam int RING_PERIOD = WORDS - 1 + CORES;

  logic [1407:0] round_keys;
  logic [10:0] group_q;  // Its first row.
  logic [7:0] block_q;
  logic [3:0] clock_q;  // Cycles since the request.
  logic active_q, last_block_q, last_group_q, next;
  logic [ROUNDS+CORES+WORDS-1:1] asked_q;  // By cycles since the request.

  assign next = clock_q == (ring_i && last_block_q ? 4'(RING_PERIOD - 1) : 4'(PERIOD - 1));

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      active_q <= 1'b0;
      asked_q  <= '0;
    end else begin
      active_q <= start_i || (active_q && !(next && last_block_q && last_group_q));
      asked_q  <= {asked_q[ROUNDS+CORES+WORDS-2:1], active_q && clock_q == 0};
    end

    if (start_i) begin
      group_q <= '0;
      block_q <= '0;
      clock_q <= '0;
      last_block_q <= 1'b0;
    end else if (active_q) begin
      clock_q <= next ? '0 : clock_q + 4'd1;
      if (next) begin
        if (last_block_q) group_q <= group_q + 11'(CORES);
        block_q <= last_block_q ? '0 : block_q + 8'd1;
        last_block_q <= {block_q, 3'b000} == frodo_array_pkg::column_from_end(level_i, 16);
      end
    end
    last_group_q <= group_q >= frodo_array_pkg::column_from_end(level_i, CORES);
  end

  frodo_aes_key_schedule key_schedule (.clk(clk_i), .expand(start_i), .key(key_i), .round_keys);

  // Row c's request, c cycles after row 0's.
  for (genvar c = 0; c < CORES; c++) begin : g_request
    logic [10:0] row;
    logic [ 7:0] block;

    if (c == 0) begin : g_first
      assign block = block_q;
      always_ff @(posedge clk_i) begin
        if (start_i) row <= '0;
        else if (next) row <= last_block_q ? group_q + 11'(CORES) : group_q;
        else if (5'(clock_q) + 5'd1 < 5'(SHARE) && active_q) row <= row + 11'd1;
      end
    end else begin : g_later
      always_ff @(posedge clk_i) begin
        row   <= g_request[c-1].row + (c % SHARE == 0 ? 11'(SHARE) : 11'd0);
        block <= g_request[c-1].block;
      end
    end

    if (c % SHARE == 0) begin : g_core
      logic [127:0] ciphertext;
      frodo_aes_pipeline core (
          .clk(clk_i), .advance(1'b1), .round_keys,
          .plaintext({96'b0, 16'({block, 3'b000}), 16'(row)}), .ciphertext
      );
    end
  end

  for (genvar c = 0; c < CORES; c++) begin : g_row
    logic [127:0] words_q;
    always_ff @(posedge clk_i)
      words_q <= asked_q[ROUNDS+c] ? g_request[c/SHARE*SHARE].g_core.ciphertext : words_q >> 16 * WORD;
    assign words_o[16*WORD*c+:16*WORD] = words_q[16*WORD-1:0];
  end

  assign valid_o = asked_q[ROUNDS+1+:WORDS] != '0;

  logic unused;
  assign unused = ^{asked_q, g_request[CORES-1].row, g_request[CORES-1].block};
endmodule
