// Feeds the hashes of the seeds, the public key and the ciphertext to the absorber.
//
// A word is read in one cycle, and packed and absorbed in the next. While the absorber holds it up,
// it waits in its RAM's output register. A matrix that this operation made is also copied, as it is
// absorbed, to the memory from which the host takes it.
module hasher #(
    parameter int LANES      = 16,
    parameter int WORD_BYTES = 64
) (
    input  logic                                  clk,
    input  logic                                  reset,
    input  logic                                  keygen,
    input  logic                                  encaps,
    input  logic               [             1:0] level,
    input  logic                                  salted,
    input  logic                                  start_seeds,
    input  logic                                  start_pk,
    input  logic                                  start_b_prime,
    input  logic                                  start_ss,          // Goes on from B'.
    output logic                                  b_prime_done,
    // Key generation may hash B from b_prime, word by word as the matrix unit finishes it.
    input  logic                                  follows_product,
    input  logic                                  word_finished,
    // Its sources.
    input  logic               [           127:0] seed_a,
    input  logic               [           511:0] salt,
    input  logic               [           255:0] key,
    output frodo_pkg::access_t                    read,
    input  logic               [    16*LANES-1:0] result0,
    input  logic               [    16*LANES-1:0] b_prime,
    input  logic               [    16*LANES-1:0] public_key,
    input  logic               [    16*LANES-1:0] ciphertext,
    output logic                                  holds_word,        // Its RAM must not be read.
    output frodo_pkg::access_t                    write,
    output logic               [    16*LANES-1:0] write_data,
    // The absorber and the core.
    output logic                                  seed_valid,
    output logic                                  word_valid,
    output logic               [8*WORD_BYTES-1:0] word,
    output logic               [             8:0] first_byte,
    output logic               [             8:0] byte_count,
    output logic                                  last_word,
    input  logic                                  word_taken,
    input  logic                                  offered,
    output logic                                  take               // The digest. It ends a hash.
);
  typedef enum logic [3:0] {IDLE, SEEDS, SEED_A, B, B_PRIME, C, SALT, KEY, DIGEST} part_t;

  // First stage: walk through the parts of the message, and read.
  part_t part, held_part;
  frodo_pkg::place_t place, held_place;
  frodo_pkg::memories_t source, held_source, copy, held_copy;
  logic [10:0] n, words_finished;
  logic [7:0] count;
  logic is_matrix, issue, ends_matrix, ends_part, unused_ends_row;

  assign n = frodo_pkg::n_of(level);
  assign is_matrix = part == B || part == B_PRIME || part == C;
  assign holds_word = word_valid && !word_taken;
  assign issue = part != IDLE && part != DIGEST && !holds_word &&
      !(part == B && follows_product && place.address == words_finished);
  assign ends_part = issue && (!is_matrix || ends_matrix);
  assign take = part == DIGEST && offered;
  assign b_prime_done = part == B_PRIME && ends_part;

  walker #(.LANES(LANES)) walk (
      .clk, .reset,
      .rows(part == B ? 11'd1 : 11'd8),
      .columns(part == B ? {n, 3'b0} : part == C ? 14'd8 : 14'(n)),
      .step(part == C || (part == B && !keygen) ? 8'd8 : 8'(LANES)),
      .square(part == C), .advance(issue && is_matrix),
      .rewind(1'b0), .place, .count, .ends_row(unused_ends_row), .last(ends_matrix)
  );

  always_comb begin
    {source, copy} = {frodo_pkg::NOWHERE, frodo_pkg::NOWHERE};
    if (part == B && !keygen) source = frodo_pkg::PUBLIC_KEY;
    else if (part == B && follows_product)
      {source, copy} = {frodo_pkg::B_PRIME, frodo_pkg::PUBLIC_KEY};
    else if (part == B) {source, copy} = {frodo_pkg::RESULT0, frodo_pkg::PUBLIC_KEY};
    else if (is_matrix && !encaps) source = frodo_pkg::CIPHERTEXT;
    else if (part == B_PRIME) {source, copy} = {frodo_pkg::B_PRIME, frodo_pkg::CIPHERTEXT};
    else if (part == C) {source, copy} = {frodo_pkg::RESULT0, frodo_pkg::CIPHERTEXT};
  end
  assign read = {issue ? source : frodo_pkg::NOWHERE, place};

  always_ff @(posedge clk) begin
    if (reset) part <= IDLE;
    else if (start_seeds) part <= SEEDS;
    else if (start_pk) part <= SEED_A;
    else if (start_b_prime) part <= B_PRIME;
    else if (start_ss) part <= C;
    else if (take || b_prime_done) part <= IDLE;
    else if (ends_part) begin
      case (part)
        SEED_A: part <= B;
        C: begin
          if (salted) part <= SALT;
          else part <= KEY;
        end
        SALT: part <= KEY;
        default: part <= DIGEST;
      endcase
    end

    words_finished <= start_pk ? '0 : words_finished + 11'(word_finished);
  end

  // Second stage: pack the word, and hold it until it is taken.
  logic just_read, q15;

  // The bytes that some lanes take once they are packed. They are a multiple of 8.
  function automatic logic [8:0] bytes_of(input logic [7:0] lanes, input logic narrow);
    bytes_of = {lanes, 1'b0} - (narrow ? 9'(lanes) >> 3 : '0);
  endfunction

  always_ff @(posedge clk) begin
    seed_valid <= !reset && issue && part == SEEDS;
    word_valid <= !reset && (holds_word || (issue && part != SEEDS));
    just_read  <= !reset && issue;
    if (issue) begin
      {held_part, held_place, held_source, held_copy} <= {part, place, source, copy};
      last_word <= part == KEY || (part == B && ends_matrix);
      first_byte <= is_matrix ? bytes_of(place.lane, q15) : '0;
      case (part)
        SEED_A: byte_count <= 9'd16;
        SALT: byte_count <= {frodo_pkg::secret_bytes(level), 1'b0};
        KEY: byte_count <= {1'b0, frodo_pkg::secret_bytes(level)};
        default: byte_count <= bytes_of(count, q15);
      endcase
    end
  end

  assign write = {just_read ? held_copy : frodo_pkg::NOWHERE, held_place};
  assign write_data = (held_source & frodo_pkg::B_PRIME) != '0 ? b_prime : result0;
  assign q15 = level == frodo_pkg::N640;

  logic [16*LANES-1:0] elements, packed16;
  logic [15*LANES-1:0] packed15;

  assign elements = (held_source & frodo_pkg::PUBLIC_KEY) != '0 ? public_key :
                    (held_source & frodo_pkg::CIPHERTEXT) != '0 ? ciphertext : write_data;
  for (genvar i = 0; i < LANES / 8; i++) begin : g_pack
    logic [7:0] unused;
    assign packed16[128*i+:128] = frodo_pkg::pack(elements[128*i+:128], 1'b0);
    assign {unused, packed15[120*i+:120]} = frodo_pkg::pack(elements[128*i+:128], 1'b1);
  end

  always_comb begin
    word = (8 * WORD_BYTES)'(packed16);
    if (q15) word[15*LANES-1:0] = packed15;
    if (held_part == SEED_A) word[127:0] = seed_a;
    if (held_part == SALT) word[511:0] = salt;
    if (held_part == KEY) word[255:0] = key;
  end
endmodule
