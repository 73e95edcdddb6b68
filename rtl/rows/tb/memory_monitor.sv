// Logs the writes to one memory at the model's addresses. For simulation only.
//
// `offset` is the element at which lane 0 lies in the model's layout. In a key or a ciphertext,
// rows follow each other without padding, so one write there can fall in two of the log's words.
module memory_monitor #(
    parameter NAME = "memory",
    parameter int LANES = 16,
    parameter int STROBES = 1
) (
    input logic                clk,
    input logic [        31:0] file,
    input logic [        63:0] cycle,
    input logic [ STROBES-1:0] strobes,
    input int                  offset,
    input logic [16*LANES-1:0] data
);
  logic [2*LANES-1:0] lanes;
  logic [32*LANES-1:0] words;

  always_comb begin
    {lanes, words} = '0;
    if (file != 0 && strobes !== '0) begin
      for (int i = 0; i < LANES; i++) lanes[i] = strobes[i/(LANES/STROBES)];
      lanes = lanes << (offset % LANES);
      words = (32 * LANES)'(data) << (16 * (offset % LANES));
    end
  end

  for (genvar i = 0; i < 2; i++) begin : g_word
    write_monitor #(.NAME(NAME), .LANES(LANES), .ADDRESS_BITS(32)) monitor (
        .clk, .file, .cycle, .write(lanes[LANES*i+:LANES]), .address(32'(offset / LANES + i)),
        .data(words[16*LANES*i+:16*LANES])
    );
  end
endmodule
