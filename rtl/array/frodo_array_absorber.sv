// Core 0's input register. It gathers a block, and pads it, while the block before is permuted.
module frodo_array_absorber #(
    parameter int WORD = 4
) (
    input  logic               clk_i,
    input  logic               rst_i,
    input  logic               shake256_i,
    input  logic               clear_i,        // A new hash begins,
    input  logic               with_domain_i,  // perhaps with this byte.
    input  logic [        7:0] domain_i,
    input  logic               hashing_i,      // Words may come.
    input  logic               write_i,
    input  logic [16*WORD-1:0] word_i,
    input  logic               pad_i,          // Pad as soon as there is room.
    output logic               full_o,
    output logic               padded_o,
    output logic [     1343:0] block_o,
    input  logic               absorb_i
);
  localparam int BITS = 16 * WORD;
  localparam int RATE128 = frodo_array_pkg::SHAKE128_BITS, RATE256 = frodo_array_pkg::SHAKE256_BITS;

  logic [RATE128-1:0] block_q;
  logic [BITS-1:0] next, shifted;
  logic [7:0] carried_q;
  logic [$clog2(84/WORD)-1:0] index_q;
  logic full_q, padded_q, pad_q, shifted_q, last_q, padding;

  assign padding = pad_i || pad_q;
  assign next = padding ? BITS'(8'h1f) : word_i;
  assign shifted = shifted_q ? {next[BITS-9:0], carried_q} : next;

  // The word at the index follows the input until it is written, which keeps `write_i` off it.
  for (genvar i = 0; i < 84 / WORD; i++) begin : g_word
    always_ff @(posedge clk_i) begin
      if (clear_i || absorb_i) block_q[BITS*i+:BITS] <= '0;
      else if ((hashing_i || padding) && !full_q && int'(index_q) == i) block_q[BITS*i+:BITS] <= shifted;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || clear_i) begin
      index_q <= '0;
      last_q <= 1'b0;
      full_q <= 1'b0;
      padded_q <= 1'b0;
      pad_q <= 1'b0;
      shifted_q <= with_domain_i;
      carried_q <= domain_i;
    end else begin
      pad_q <= padding && full_q;
      if (absorb_i) begin
        full_q <= 1'b0;
      end else if (padding && !full_q) begin
        full_q <= 1'b1;
        padded_q <= 1'b1;
      end else if (write_i) begin
        full_q <= last_q;
        index_q <= last_q ? '0 : index_q + 1'b1;
        last_q <= int'(index_q) == (shake256_i ? RATE256 / BITS - 2 : RATE128 / BITS - 2);
        carried_q <= word_i[BITS-1-:8];
      end
    end
  end

  always_comb begin
    block_o = block_q;
    block_o[RATE128-1] = block_q[RATE128-1] ^ (padded_q && !shake256_i);
    block_o[RATE256-1] = block_q[RATE256-1] ^ (padded_q && shake256_i);
  end

  assign full_o = full_q;
  assign padded_o = padded_q;

`ifndef SYNTHESIS
  always @(posedge clk_i) if (!rst_i) WritesWithRoom : assert (!(write_i && (full_q || padding)));
`endif
endmodule
