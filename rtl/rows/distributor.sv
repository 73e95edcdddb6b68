// The distributor: cuts a core's blocks into words, for the sampler or for the row store.
//
// With a word in hand it emits it. With less, it loads the block on offer behind what is left. Its
// register does not shift as words leave: `next` moves along it, and a multiplexer follows.
module distributor #(
    parameter int LANES      = 16,
    parameter int AES_CORES  = 1,
    parameter int CONTINUOUS = 0,
    parameter int GRAIN      = 4    // Every block and every word is a multiple of this: 1, 2 or 4.
) (
    input  logic                             clk,
    input  logic                             reset,
    input  logic                             aes,             // A comes from AES.
    input  logic                             shake128,        // Sampling uses SHAKE128.
    // The cores.
    input  logic                             shake_offered,
    input  logic [frodo_pkg::BLOCK_BITS-1:0] shake_block,
    output logic                             shake_take,
    input  logic                             aes_offered,
    input  logic [        128*AES_CORES-1:0] aes_blocks,
    output logic                             aes_take,
    // The sampler wants `sample_count` elements.
    input  logic                             sampling,
    input  logic [                      7:0] sample_count,
    input  logic                             last_sample,
    output logic                             to_sampler,
    // The row store wants `row_count` elements, once it has room, and `next_row_count` after them.
    input  logic                             making_rows,
    input  logic                             buffer_free,
    input  logic [                      7:0] row_count,
    input  logic [                      7:0] next_row_count,
    input  logic                             ends_row,
    output logic                             to_rows,
    output logic [             16*LANES-1:0] word
);
  localparam int SHAKE128 = frodo_pkg::SHAKE128_BYTES / 2, SHAKE256 = frodo_pkg::SHAKE256_BYTES / 2;
  localparam int AES = 8 * AES_CORES, BLOCK = AES > SHAKE128 ? AES : SHAKE128;
  localparam int WORD_BITS = 16 * LANES, LOW_BIT = $clog2(GRAIN),
      HIGH_BIT = $clog2(LANES + BLOCK) - 1;
  // Masking with this shows synthesis that the counters' low bits are zero. Yosys needs the outer
  // brackets: without them it applies the ~ to the 9.
  localparam logic [8:0] WHOLE_GRAINS = ~(9'(GRAIN - 1));

  // `stream` is the newest block, above the last LANES elements that came before it. Of those,
  // `held` are still to be emitted, from element `next` on.
  logic [16*BLOCK-1:0] block;
  logic [WORD_BITS-1:0] leftovers;
  logic [16*(LANES+BLOCK)-1:0] stream, shifted, moving;
  logic [8:0] held, next, next_d, count, kept;
  logic from_aes, from_shake256, emit, load_for_rows;

  assign from_aes = making_rows && aes;
  assign from_shake256 = sampling && !shake128;
  assign count = {1'b0, sampling ? sample_count : row_count};

  assign to_sampler = sampling && held >= 9'(sample_count);
  assign to_rows = making_rows && buffer_free && held >= 9'(row_count);
  assign emit = to_sampler || to_rows;

  // What stays after this cycle's word. The rest of a row's or a stream's last block is dropped.
  assign kept = !emit ? held : (sampling ? last_sample : ends_row) ? '0 : held - count;

  // A block is loaded when too little stays for the next word. Only for rows can that be in the
  // cycle of a word. `kept` would give the same, but too late for the cores' enables.
  assign load_for_rows = making_rows && (held < 9'(row_count) ||
      (buffer_free && (aes || CONTINUOUS != 0) &&
       (ends_row || held < 9'(row_count) + 9'(next_row_count))));
  assign aes_take = aes_offered && aes && load_for_rows;
  assign shake_take = shake_offered && ((sampling && !to_sampler) || (!aes && load_for_rows));

  assign stream = {block, leftovers};
  always_ff @(posedge clk) begin
    if (aes_take) block[16*AES-1:0] <= aes_blocks;
    else if (shake_take) block[16*SHAKE128-1:0] <= shake_block;

    if (aes_take || shake_take) begin
      leftovers <= from_aes ? stream[16*AES+:WORD_BITS] :
                   from_shake256 ? stream[16*SHAKE256+:WORD_BITS] : stream[16*SHAKE128+:WORD_BITS];
      held <= (kept + (from_aes ? 9'(AES) : from_shake256 ? 9'(SHAKE256) : 9'(SHAKE128))) &
          WHOLE_GRAINS;
    end else if (emit) begin
      held <= kept & WHOLE_GRAINS;
    end
    if (reset) held <= '0;
  end

  // `next` steers a thousand multiplexers at the start of the critical path. So each quarter of an
  // element's bits has a copy of its own.
  logic [3:0][8:0] copies;
  assign next = copies[0];
  assign next_d = aes_take || shake_take ? 9'(LANES) - kept : emit ? next + count : next;
  for (genvar i = 0; i < 4; i++) begin : g_copy
    logic [HIGH_BIT:LOW_BIT] next_q;
    (* keep *) always_ff @(posedge clk) next_q <= next_d[HIGH_BIT:LOW_BIT];
    assign copies[i] = 9'(next_q) << LOW_BIT;
  end
  wire unused = ^{next_d, copies};

  // The longest shift comes first, so that each stage is narrower than the one before.
  always_comb begin
    shifted = stream;
    for (int i = HIGH_BIT; i >= LOW_BIT; i--) begin
      moving = {(LANES + BLOCK) {
        {4{copies[3][i]}}, {4{copies[2][i]}}, {4{copies[1][i]}}, {4{copies[0][i]}}
      }};
      shifted = (shifted >> (16 << i)) & moving | shifted & ~moving;
    end
    word = shifted[WORD_BITS-1:0];
  end
endmodule
