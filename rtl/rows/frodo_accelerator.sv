// The FrodoKEM accelerator: all three operations on all twelve parameter sets, chosen at run time.
//
// The host chooses an operation and a set, writes the inputs from the next cycle on (host_port.sv),
// pulses `start`, waits for `done`, and reads the results. Cycle 0 is the one after `start`, and
// `busy` is high from then to the cycle of `done`. docs/rtl.md describes the blocks.
module frodo_accelerator #(
    parameter int LANES               = 16,     // matrix.lanes: 8 to 128, a multiple of 8
    parameter int UNROLL              = 1,      // shake.unroll
    parameter int AES_CORES           = 1,      // aes.cores
    parameter int ADDER_STAGES        = 0,      // matrix.adder_stages
    parameter int MULTIPLIER_BITS     = 16,     // matrix.multiplier_bits
    parameter int ROW_GAP_CYCLES      = 0,      // matrix.row_gap_cycles
    parameter int SMALL_PRODUCT_LANES = 8,      // matrix.small_product_lanes: 8, 16, 32 or 64
    parameter int SAMPLER_LANES       = LANES,  // sampler.lanes; both must divide LANES
    parameter int REHASH_PK           = 1,      // schedule.rehash_pk
    parameter int CONTINUOUS          = 0,      // distributor.mode
    parameter int RESULT_RAM          = 0,      // memory.result_ram, as frodo_pkg numbers it
    parameter int OVERLAP_HASHING     = 0       // schedule.overlap_hashing
) (
    input  logic         clk,
    input  logic         reset,            // Synchronous. It ends any operation.
    input  logic [  1:0] operation,        // frodo_pkg::KEYGEN, ENCAPS or DECAPS.
    input  logic [  1:0] set_level,        // frodo_pkg::N640, N976 or N1344.
    input  logic         set_aes,          // Or else SHAKE.
    input  logic         set_salted,       // Or else eFrodoKEM.
    input  logic         start,
    output logic         busy,
    output logic         done,
    input  logic [  3:0] host_item,        // frodo_pkg::ITEM_...
    input  logic         host_write,
    input  logic [127:0] host_write_data,
    input  logic         host_read,
    output logic [127:0] host_read_data
);
  localparam int WORD = 16 * LANES;
  localparam int ROW_WORDS = frodo_pkg::ceil_div(frodo_pkg::MAX_N, LANES);
  localparam int HASH_WORD_BYTES = LANES <= 32 ? 64 : 2 << $clog2(LANES);
  // The largest power of two, up to 8, that divides the sampler's words.
  localparam int GRAIN = SAMPLER_LANES % 8 == 0 ? 8 : SAMPLER_LANES & -SAMPLER_LANES;
  localparam bit OVERLAP = OVERLAP_HASHING != 0;

  // The job and what follows from it, which stay as they are while an operation runs.
  logic keygen, encaps, decaps, aes, salted, shake128;
  logic [1:0] level;
  logic [10:0] n;

  always_ff @(posedge clk) begin
    if (reset || !(busy || start)) begin
      keygen <= operation == frodo_pkg::KEYGEN;
      encaps <= operation == frodo_pkg::ENCAPS;
      decaps <= operation != frodo_pkg::KEYGEN && operation != frodo_pkg::ENCAPS;
      level <= set_level;
      n <= frodo_pkg::n_of(set_level);
      shake128 <= set_level == frodo_pkg::N640;
      aes <= set_aes;
      salted <= set_salted;
    end
  end

  // Each block's accesses, and each memory's output.
  frodo_pkg::access_t host_writes, host_reads, sampler_write, sampler_key_write,
      hasher_read, hasher_write;
  frodo_pkg::access_t secret_read, key_read, b_read, sums_read, sums_write;
  frodo_pkg::access_t mover_read, mover_write, codec_read, codec_write, comparator_read;
  logic [WORD-1:0] host_data, samples, hasher_data, sums, mover_data;
  logic [WORD-1:0] s_word, result0_word, result1_word, b_prime_word, b_prime_hash_word;
  logic [WORD-1:0] public_key_word, ciphertext_word;
  logic [127:0] codec_data, s_octet, e_double_prime_word, secret_key_octet, ciphertext_octet;
  logic down_column;

  // ---- Control, and the host ----

  frodo_pkg::steps_t starts, running, ending;
  logic follows_product, digest_take, b_prime_hashed, sampler_done, rows_done, matrix_done;
  logic mover_done, codec_done, comparator_done, register_write;
  logic [1:0] register_piece;
  logic [127:0] register_data;
  wire unused_steps = ^{running, ending};

  controller #(.REHASH_PK(REHASH_PK), .OVERLAP_HASHING(OVERLAP_HASHING)) controller (
      .clk, .reset, .keygen, .decaps, .aes, .start_operation(start), .busy, .operation_done(done),
      .follows_product, .start(starts), .running, .ending,
      .digest_done(digest_take), .b_prime_hashed, .sampler_done, .rows_done, .matrix_done,
      .mover_done, .codec_done, .comparator_done
  );

  host_port #(.LANES(LANES)) host_port (
      .clk, .reset, .level, .busy, .host_item, .host_write,
      .host_write_data, .host_read, .host_read_data,
      .register_write, .register_piece, .register_data,
      .write(host_writes), .write_data(host_data), .read(host_reads),
      .public_key(public_key_word), .secret_key(secret_key_octet), .ciphertext(ciphertext_octet)
  );

  // ---- Hashing ----

  logic [frodo_pkg::BLOCK_BITS-1:0] absorbed, shake_block;
  logic [8*HASH_WORD_BYTES-1:0] hash_word;
  logic [1023:0] seed;
  logic [511:0] salt;
  logic [255:0] u, decoded, chosen_key;
  logic [127:0] seed_a;
  logic [31:0] u_strobes;
  logic [10:0] row, column;
  logic [8:0] first_byte, byte_count;
  logic [7:0] seed_bytes;
  logic rejected, word_finished, hasher_holds_word, hasher_seed, row_seed, row_squeeze;
  logic word_valid, last_word, word_taken, absorb, fresh, permute, finish;
  logic shake_ready, shake_offered, shake_take;

  registers registers (
      .clk, .keygen, .level, .salted,
      .host_write(register_write), .host_item, .host_piece(register_piece), .host_write_data,
      .host_read_data(register_data),
      .digest(shake_block[767:0]), .digest_is_seeds(ending.make_seeds),
      .digest_is_ss(ending.hash_ss),
      .digest_is_pkh(ending.hash_new_pk || (ending.hash_pk && encaps)),
      .u, .u_strobes, .decoded, .rejected, .seed_a, .salt, .chosen_key,
      .for_row(running.make_rows), .row, .for_sampling(!hasher_seed), .seed, .seed_bytes
  );

  hasher #(.LANES(LANES), .WORD_BYTES(HASH_WORD_BYTES)) hasher (
      .clk, .reset, .keygen, .encaps, .level, .salted,
      .start_seeds(starts.make_seeds), .start_pk(starts.hash_pk || starts.hash_new_pk),
      .start_b_prime(starts.hash_b_prime), .start_ss(starts.hash_ss),
      .b_prime_done(b_prime_hashed),
      .follows_product, .word_finished, .seed_a, .salt, .key(chosen_key),
      .read(hasher_read), .result0(result0_word), .b_prime(b_prime_hash_word),
      .public_key(public_key_word), .ciphertext(ciphertext_word), .holds_word(hasher_holds_word),
      .write(hasher_write), .write_data(hasher_data),
      .seed_valid(hasher_seed), .word_valid, .word(hash_word), .first_byte, .byte_count, .last_word,
      .word_taken, .offered(shake_offered), .take(digest_take)
  );

  absorber #(.WORD_BYTES(HASH_WORD_BYTES)) absorber (
      .clk, .reset, .shake128(shake128 || (running.make_rows && !aes)),
      .seed_valid(hasher_seed || starts.sample || row_seed), .seed, .seed_bytes,
      .word_valid, .word(hash_word), .first_byte, .byte_count, .last_word, .word_taken,
      .core_ready(shake_ready), .absorb, .fresh, .absorbed, .permute, .finish
  );

  // The sampling stream runs until the sampler has had enough.
  shake_core #(.UNROLL(UNROLL)) shake_core (
      .clk, .reset(reset || sampler_done), .ready(shake_ready),
      .absorb, .fresh, .absorbed, .permute,
      .squeeze(finish || running.sample || row_squeeze),
      .offered(shake_offered), .block(shake_block), .take(digest_take || shake_take)
  );

  // ---- Sampling, and the rows of A ----

  logic [128*AES_CORES-1:0] aes_blocks;
  logic [WORD-1:0] stream_word, a_word;
  logic [7:0] sample_count, row_count, next_row_count, row_word;
  logic aes_ready, aes_request, aes_offered, aes_take, last_sample, to_sampler, to_rows;
  logic buffer_free, ends_row, handed_over, row_ready, row_read, release_row;

  row_requester #(.AES_CORES(AES_CORES), .CONTINUOUS(CONTINUOUS)) row_requester (
      .clk, .reset, .n, .aes, .start(starts.make_rows),
      .handed_over, .buffer_free, .shake_ready, .aes_ready,
      .shake_seed(row_seed), .shake_squeeze(row_squeeze), .aes_request, .row, .column
  );

  aes_cores #(.CORES(AES_CORES)) aes_cores (
      .clk, .reset, .new_key(sampler_done && aes),
      .key(seed_a), .ready(aes_ready), .request(aes_request),
      .row, .column, .offered(aes_offered), .blocks(aes_blocks), .take(aes_take)
  );

  distributor #(
      .LANES(LANES), .AES_CORES(AES_CORES), .CONTINUOUS(CONTINUOUS), .GRAIN(GRAIN < 4 ? GRAIN : 4)
  ) distributor (
      .clk, .reset, .aes, .shake128, .shake_offered, .shake_block, .shake_take,
      .aes_offered, .aes_blocks, .aes_take,
      .sampling(running.sample), .sample_count, .last_sample, .to_sampler,
      .making_rows(running.make_rows), .buffer_free,
      .row_count, .next_row_count, .ends_row, .to_rows,
      .word(stream_word)
  );

  sampler #(.LANES(LANES), .SAMPLER_LANES(SAMPLER_LANES)) sampler (
      .clk, .reset, .keygen, .level,
      .sums(follows_product ? frodo_pkg::B_PRIME : frodo_pkg::RESULT0),
      .count(sample_count), .last(last_sample), .valid(to_sampler),
      .uniform(stream_word[16*SAMPLER_LANES-1:0]), .done(sampler_done),
      .write(sampler_write), .key_write(sampler_key_write), .write_data(samples)
  );

  row_store #(.LANES(LANES), .CONTINUOUS(CONTINUOUS)) row_store (
      .clk, .reset, .n, .buffer_free, .count(row_count), .next_count(next_row_count), .ends_row,
      .write(to_rows), .word(stream_word), .handed_over, .done(rows_done),
      .row_ready, .read(row_read), .read_word(row_word), .read_data(a_word), .release_row
  );

  // ---- Arithmetic ----

  matrix_unit #(
      .LANES(LANES), .SMALL_LANES(SMALL_PRODUCT_LANES), .ADDER_STAGES(ADDER_STAGES),
      .MULTIPLIER_BITS(MULTIPLIER_BITS), .ROW_GAP_CYCLES(ROW_GAP_CYCLES), .RESULT_RAM(RESULT_RAM),
      .OVERLAP_HASHING(OVERLAP_HASHING)
  ) matrix_unit (
      .clk, .reset, .n, .start(starts.multiply_bs || starts.multiply_a || starts.multiply_sb),
      .is_as(running.multiply_a && keygen), .is_sa(running.multiply_a && !keygen),
      .is_sb(running.multiply_sb), .follows_product, .done(matrix_done),
      .row_ready, .row_read, .row_word, .a(a_word), .release_row,
      .secret_read, .key_read, .down_column, .s_word, .s_column(s_octet),
      .secret_key_column(secret_key_octet), .ciphertext_column(ciphertext_octet),
      .b_read, .public_key(public_key_word),
      .sums_read, .result0(result0_word), .result1(result1_word), .b_prime(b_prime_word),
      .sums_write, .sums, .word_finished
  );

  mover #(.LANES(LANES)) mover (
      .clk, .reset, .n,
      .start(starts.clear_sums || starts.copy_b_prime || starts.copy_e_double_prime),
      .copies_b_prime(running.copy_b_prime),
      .copies_e(running.copy_e_double_prime), .done(mover_done),
      .read(mover_read), .result0(result0_word), .e_double_prime(e_double_prime_word),
      .write(mover_write), .write_data(mover_data)
  );

  codec #(.LANES(LANES)) codec (
      .clk, .reset, .level, .start(starts.encode || starts.subtract || starts.decode),
      .encodes(running.encode), .subtracts(running.subtract), .done(codec_done),
      .read(codec_read), .e_double_prime(e_double_prime_word),
      .c(ciphertext_octet), .result0(result0_word),
      .write(codec_write), .write_data(codec_data), .u, .u_strobes, .decoded
  );

  // The hash of B' may be over while its last word still waits at the ciphertext memory's output.
  comparator #(.LANES(LANES)) comparator (
      .clk, .reset, .level, .forget(!busy), .start(starts.compare_c || starts.compare_b_prime),
      .compares_c(running.compare_c), .pause(hasher_holds_word), .done(comparator_done),
      .read(comparator_read), .result0(result0_word),
      .b_prime(b_prime_word), .ciphertext(ciphertext_word),
      .rejected
  );

  // ---- Memories ----

  banked_memory #(
      .MEMORY(frodo_pkg::S), .LANES(LANES), .ROW_WORDS(ROW_WORDS),
      .BANKS(SMALL_PRODUCT_LANES / 8), .GRAIN(GRAIN)
  ) s (
      .clk, .writes(sampler_write), .write_data(samples), .reads(secret_read), .down_column,
      .word(s_word), .octet(s_octet)
  );

  // As in DLS26, this copy of the errors is never read. It is kept since the design has it, and
  // with its boundary: synthesis drops some of its block RAMs if it sees that no read comes.
  (* keep *) logic [WORD-1:0] unused_e_word;
  (* keep_hierarchy *)
  word_memory #(.MEMORY(frodo_pkg::E), .LANES(LANES), .DEPTH(8 * ROW_WORDS), .GRAIN(GRAIN)) e (
      .clk, .writes(sampler_write), .write_data(samples),
      .reads(mover_read), .read_data(unused_e_word)
  );

  word_memory #(
      .MEMORY(frodo_pkg::E_DOUBLE_PRIME), .LANES(8),
      .DEPTH(8), .GRAIN(GRAIN), .WRITERS(2), .READERS(2)
  ) e_double_prime (
      .clk, .writes({sampler_write, codec_write}), .write_data({samples[127:0], codec_data}),
      .reads({mover_read, codec_read}), .read_data(e_double_prime_word)
  );

  word_memory #(
      .MEMORY(frodo_pkg::RESULT0), .LANES(LANES),
      .DEPTH(8 * ROW_WORDS), .GRAIN(GRAIN), .WRITERS(3), .READERS(5),
      .PORTS(RESULT_RAM == frodo_pkg::DUAL_PORT ?
          frodo_pkg::READ_AND_WRITE_PORTS : frodo_pkg::ONE_PORT)
  ) result0 (
      .clk, .writes({sampler_write, mover_write, sums_write}),
      .write_data({samples, mover_data, sums}),
      .reads({hasher_read, comparator_read, codec_read, mover_read, sums_read}),
      .read_data(result0_word)
  );

  if (RESULT_RAM == frodo_pkg::TWO_SINGLE_PORT) begin : g_two_results
    word_memory #(.MEMORY(frodo_pkg::RESULT1), .LANES(LANES), .DEPTH(8 * ROW_WORDS)) result1 (
        .clk, .writes(sums_write), .write_data(sums), .reads(sums_read), .read_data(result1_word)
    );
  end else begin : g_one_result
    assign result1_word = '0;
  end

  if (OVERLAP) begin : g_b_prime
    word_memory #(
        .MEMORY(frodo_pkg::B_PRIME), .LANES(LANES),
        .DEPTH(8 * ROW_WORDS), .GRAIN(GRAIN), .WRITERS(3), .READERS(3),
        .PORTS(frodo_pkg::EXTRA_READ_PORT)
    ) b_prime (
        .clk, .writes({sampler_write, sums_write, mover_write}),
        .write_data({samples, sums, mover_data}),
        .reads({sums_read, comparator_read, hasher_read}),
        .read_data({b_prime_hash_word, b_prime_word})
    );
  end else begin : g_b_prime
    word_memory #(
        .MEMORY(frodo_pkg::B_PRIME), .LANES(LANES),
        .DEPTH(8 * ROW_WORDS), .GRAIN(LANES), .READERS(2)
    ) b_prime (
        .clk, .writes(mover_write), .write_data(mover_data),
        .reads({comparator_read, hasher_read}), .read_data(b_prime_word)
    );
    assign b_prime_hash_word = b_prime_word;
  end

  word_memory #(
      .MEMORY(frodo_pkg::PUBLIC_KEY), .LANES(LANES),
      .DEPTH(frodo_pkg::ceil_div(8 * frodo_pkg::MAX_N, LANES)),
      .WRITERS(2), .READERS(3)
  ) public_key (
      .clk, .writes({host_writes, hasher_write}), .write_data({host_data, hasher_data}),
      .reads({host_reads, hasher_read, b_read}), .read_data(public_key_word)
  );

  logic [WORD-1:0] unused_secret_key_word;
  banked_memory #(
      .MEMORY(frodo_pkg::SECRET_KEY), .LANES(LANES),
      .ROW_WORDS(ROW_WORDS), .BANKS(8), .GRAIN(GRAIN),
      .WRITERS(2), .READERS(2), .WORD_READS(0)
  ) secret_key (
      .clk, .writes({host_writes, sampler_key_write}), .write_data({host_data, samples}),
      .reads({host_reads, key_read}), .down_column,
      .word(unused_secret_key_word), .octet(secret_key_octet)
  );

  // A row of B' is followed by one more word, for the row of C.
  banked_memory #(
      .MEMORY(frodo_pkg::CIPHERTEXT), .LANES(LANES),
      .ROW_WORDS(ROW_WORDS + 1), .BANKS(SMALL_PRODUCT_LANES / 8),
      .WRITERS(2), .READERS(5)
  ) ciphertext (
      .clk, .writes({host_writes, hasher_write}), .write_data({host_data, hasher_data}),
      .reads({host_reads, hasher_read, comparator_read, codec_read, secret_read}),
      .down_column(down_column && running.multiply_bs),
      .word(ciphertext_word), .octet(ciphertext_octet)
  );
endmodule
