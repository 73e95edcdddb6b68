// The way into the SHAKE core: lines bytes up with the block that is being absorbed, and pads.
//
// A long message comes as words. Each is rotated to the next free byte of the block. One that fills
// the block starts a permutation and is held, and its remaining bytes go in once the core is ready
// again, so that each full block costs P cycles. A `seed` is a whole message of less than a block.
module absorber #(
    parameter int WORD_BYTES = 64  // A power of two.
) (
    input  logic                             clk,
    input  logic                             reset,
    input  logic                             shake128,    // Or else SHAKE256.
    input  logic                             seed_valid,  // Only while the core is ready.
    input  logic [                   1023:0] seed,
    input  logic [                      7:0] seed_bytes,
    input  logic                             word_valid,
    input  logic [         8*WORD_BYTES-1:0] word,
    input  logic [                      8:0] first_byte,  // The bytes of `word` that count:
    input  logic [                      8:0] byte_count,  // so many, from that one.
    input  logic                             last_word,
    output logic                             word_taken,
    input  logic                             core_ready,
    output logic                             absorb,
    output logic                             fresh,
    output logic [frodo_pkg::BLOCK_BITS-1:0] absorbed,
    output logic                             permute,
    output logic                             finish       // The message is padded and complete.
);
  localparam int BLOCK_BYTES = frodo_pkg::SHAKE128_BYTES, STAGES = $clog2(WORD_BYTES);
  localparam int COPIES = frodo_pkg::ceil_div(BLOCK_BYTES, WORD_BYTES);

  logic [8:0] rate, offset, word_stop, stop;
  logic [7:0] position;
  logic [STAGES-1:0] rotation;
  logic absorbing_word, overflows, begun;

  // The word's first byte falls on byte `offset` of the block. That is negative while some of the
  // word is already in the block before. `position` bytes of the block are full.
  assign rate = shake128 ? 9'(frodo_pkg::SHAKE128_BYTES) : 9'(frodo_pkg::SHAKE256_BYTES);
  assign word_stop = offset + byte_count;
  assign position = offset[8] ? '0 : offset[7:0];
  assign rotation = STAGES'(first_byte - offset);
  assign stop = seed_valid ? 9'(seed_bytes) : word_stop;

  assign absorbing_word = word_valid && core_ready;
  assign overflows = word_stop >= rate;
  assign word_taken = absorbing_word && !overflows;
  assign absorb = absorbing_word || seed_valid;
  assign fresh = !begun;
  assign permute = absorbing_word && overflows;
  assign finish = seed_valid || (word_taken && last_word);

  always_ff @(posedge clk) begin
    if (reset || finish) begin
      begun  <= 1'b0;
      offset <= '0;
    end else if (absorbing_word) begin
      begun  <= 1'b1;
      offset <= overflows ? offset - rate : word_stop;
    end
  end

  // The word is rotated within its own width and repeated across the block. Masks, a bit for each
  // byte of the block, then keep the bytes from `position` up to `stop`.
  logic [8*WORD_BYTES-1:0] rotated;
  logic [8*BLOCK_BYTES-1:0] bytes;
  logic [BLOCK_BYTES-1:0] in_block, before_stop, wanted, pad;

  assign in_block = shake128 ? '1 : BLOCK_BYTES'({frodo_pkg::SHAKE256_BYTES{1'b1}});
  assign before_stop = ~({BLOCK_BYTES{1'b1}} << stop);
  assign wanted = in_block & before_stop & {BLOCK_BYTES{1'b1}} << position;
  assign pad = finish ? ~before_stop & {before_stop[BLOCK_BYTES-2:0], 1'b1} : '0;

  always_comb begin
    rotated = word;
    for (int i = 0; i < STAGES; i++) begin
      if (rotation[i]) rotated = rotated >> (8 << i) | rotated << (8 * WORD_BYTES - (8 << i));
    end
    bytes = (8 * BLOCK_BYTES)'({COPIES{rotated}});
    if (seed_valid) bytes[1023:0] = seed;

    // SHAKE's padding is 0x1F after the message, and a 1 in the block's last bit (FIPS 202, B.2).
    absorbed = '0;
    if (absorb) begin
      for (int i = 0; i < BLOCK_BYTES; i++) begin
        absorbed[8*i+:8] = bytes[8*i+:8] & {8{wanted[i]}} | 8'h1f & {8{pad[i]}};
      end
      if (finish && shake128) absorbed[8*frodo_pkg::SHAKE128_BYTES-1] = 1'b1;
      if (finish && !shake128) absorbed[8*frodo_pkg::SHAKE256_BYTES-1] = 1'b1;
    end
  end
endmodule
