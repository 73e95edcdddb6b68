// The controller: starts each step of an operation as soon as the steps that it waits for are over.
//
// A block raises its `done` in the last cycle of its step, and sees `start` in the cycle before the
// first. So a step follows the one that it waits for without a pause, unless it has a set-up.
module controller #(
    parameter int REHASH_PK       = 1,
    parameter int OVERLAP_HASHING = 0
) (
    input  logic              clk,
    input  logic              reset,
    input  logic              keygen,
    input  logic              decaps,
    input  logic              aes,
    input  logic              start_operation,
    output logic              busy,
    output logic              operation_done,
    output logic              follows_product,  // Key generation hashes B while it is being made.
    output frodo_pkg::steps_t start,
    output frodo_pkg::steps_t running,
    output frodo_pkg::steps_t ending,
    input  logic              digest_done,
    input  logic              b_prime_hashed,
    input  logic              sampler_done,
    input  logic              rows_done,
    input  logic              matrix_done,
    input  logic              mover_done,
    input  logic              codec_done,
    input  logic              comparator_done
);
  localparam bit OVERLAP = OVERLAP_HASHING != 0;

  frodo_pkg::steps_t needed, block_done, ready, launch, ended, over;
  logic active;

  assign follows_product = OVERLAP && keygen && aes;

  // The steps: whether this operation needs each, and which block does it.
  always_comb begin
    {needed.clear_sums, block_done.clear_sums} = {decaps, mover_done};
    {needed.multiply_bs, block_done.multiply_bs} = {decaps, matrix_done};
    {needed.subtract, block_done.subtract} = {decaps, codec_done};
    {needed.decode, block_done.decode} = {decaps, codec_done};
    {needed.hash_pk, block_done.hash_pk} = {decaps ? REHASH_PK != 0 : !keygen, digest_done};
    {needed.make_seeds, block_done.make_seeds} = {1'b1, digest_done};
    {needed.sample, block_done.sample} = {1'b1, sampler_done};
    {needed.make_rows, block_done.make_rows} = {1'b1, rows_done};
    {needed.encode, block_done.encode} = {!keygen, codec_done};
    {needed.multiply_a, block_done.multiply_a} = {1'b1, matrix_done};
    {needed.hash_new_pk, block_done.hash_new_pk} = {keygen, digest_done};
    {needed.copy_b_prime, block_done.copy_b_prime} = {!keygen, mover_done};
    {needed.copy_e_double_prime, block_done.copy_e_double_prime} = {!keygen, mover_done};
    {needed.multiply_sb, block_done.multiply_sb} = {!keygen, matrix_done};
    {needed.compare_c, block_done.compare_c} = {decaps, comparator_done};
    {needed.compare_b_prime, block_done.compare_b_prime} = {decaps, comparator_done};
    {needed.hash_b_prime, block_done.hash_b_prime} = {!keygen, b_prime_hashed};
    {needed.hash_ss, block_done.hash_ss} = {!keygen, digest_done};
  end

  // The schedule: what each step waits for. A step that the operation does not need is over.
  always_comb begin
    ready.clear_sums = 1'b1;
    ready.multiply_bs = over.clear_sums;
    ready.subtract = over.multiply_bs;
    ready.decode = over.subtract;
    ready.hash_pk = OVERLAP || over.decode;
    ready.make_seeds = over.decode && over.hash_pk;
    ready.sample = over.make_seeds;
    ready.make_rows = over.sample;
    ready.encode = over.sample;
    ready.multiply_a = over.sample;
    ready.hash_new_pk = follows_product ? over.sample : over.multiply_a;
    ready.copy_b_prime = over.multiply_a;
    ready.copy_e_double_prime = over.copy_b_prime && over.encode;
    ready.multiply_sb = over.copy_e_double_prime;
    ready.compare_c = over.multiply_sb && (!OVERLAP || over.hash_b_prime);
    ready.compare_b_prime = over.compare_c;
    if (!OVERLAP) ready.hash_b_prime = over.multiply_sb && over.compare_b_prime;
    else if (decaps) ready.hash_b_prime = aes ? over.sample : over.make_rows;  // Its core is free.
    else ready.hash_b_prime = over.copy_b_prime;
    ready.hash_ss = over.multiply_sb && over.compare_b_prime && over.hash_b_prime;
  end

  // A step is over from its last cycle on, so that the next is launched in that very cycle.
  assign active = busy ? !operation_done : start_operation;
  assign ending = running & block_done;
  assign over = ended | ending | ~needed;
  assign launch = active ? needed & ready & ~running & ~ended : '0;

  always_ff @(posedge clk) begin
    busy <= !reset && active;
    operation_done <= !reset && active && over == '1;
    running <= reset || !active ? '0 : running & ~ending | launch;
    ended <= reset || !active ? '0 : ended | ending;
  end

  // The set-ups of DLS26's controller, as registers between a step's launch and its block.
  logic clear_sums, hash_pk, make_seeds, make_rows, hash_b_prime;

  delay #(.WIDTH(2), .CYCLES(1)) set_up_1 (
      .clk, .reset, .in({launch.clear_sums, launch.hash_pk}), .out({clear_sums, hash_pk})
  );
  delay #(.WIDTH(2), .CYCLES(2)) set_up_2 (
      .clk, .reset, .in({launch.make_seeds, launch.make_rows}), .out({make_seeds, make_rows})
  );
  delay #(.WIDTH(1), .CYCLES(4)) set_up_4 (.clk, .reset,
      .in(launch.hash_b_prime), .out(hash_b_prime));

  always_comb begin
    start = launch;
    {start.clear_sums, start.hash_pk} = {clear_sums, hash_pk};
    {start.make_seeds, start.make_rows, start.hash_b_prime} = {make_seeds, make_rows, hash_b_prime};
  end
endmodule
