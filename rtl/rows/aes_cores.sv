// The AES cores, which make consecutive blocks of a row of A side by side.
//
// The pipelines take a request in every cycle, and offer its blocks ten cycles later. They all
// stop while an offer is not taken.
module aes_cores #(
    parameter int CORES = 1
) (
    input  logic                 clk,
    input  logic                 reset,
    input  logic                 new_key,  // At least two cycles before the first request.
    input  logic [        127:0] key,
    output logic                 ready,
    input  logic                 request,
    input  logic [         10:0] row,
    input  logic [         10:0] column,
    output logic                 offered,
    output logic [128*CORES-1:0] blocks,
    input  logic                 take
);
  localparam int ROUNDS = 10;

  logic [1407:0] round_keys;
  logic [ROUNDS-1:0] in_flight;
  logic new_key_q;  // `new_key` comes late in its cycle, and has a whole round ahead of it.

  assign offered = in_flight[ROUNDS-1];
  assign ready = !offered || take;

  always_ff @(posedge clk) begin
    if (reset) in_flight <= '0;
    else if (ready) in_flight <= {in_flight[ROUNDS-2:0], request};
  end

  always_ff @(posedge clk) begin
    if (reset) new_key_q <= 1'b0;
    else new_key_q <= new_key;
  end

  frodo_aes_key_schedule key_schedule (.clk, .expand(new_key_q), .key, .round_keys);

  for (genvar i = 0; i < CORES; i++) begin : g_core
    frodo_aes_pipeline core (
        .clk, .advance(ready && (request || in_flight != '0)), .round_keys,
        .plaintext({96'b0, 5'b0, column + 11'(8 * i), 16'(row)}), .ciphertext(blocks[128*i+:128])
    );
  end
endmodule
