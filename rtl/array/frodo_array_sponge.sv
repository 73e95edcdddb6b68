// Says what Keccak core 0 does in each cycle: for a hash and its output, or for rows of A.
module frodo_array_sponge #(
    parameter int WORD  = 4,
    parameter int CORES = 1
) (
    input logic       clk_i,
    input logic       rst_i,
    input logic [1:0] level_i,
    input logic       clear_i,
    input logic       rows_i,        // It makes rows of A,
    input logic       first_i,       // from row 0 in this cycle.

    input  logic full_i,
    input  logic padded_i,
    output logic offered_o,
    input  logic take_i,
    input  logic row_ends_i,  // With the word that is taken.

    // To frodo_array_keccak.
    output logic        seed_o,
    output logic [10:0] row_o,
    output logic        absorb_o,
    output logic        permute_o,
    output logic [ 4:0] round_o,
    output logic        load_o,
    output logic [ 6:0] index_o
);
  localparam int BITS = 16 * WORD;

  logic [10:0] row_q;
  logic [6:0] index_q;
  logic [4:0] round_q;
  logic [3:0] block_q;  // Of the row.
  logic permuting_q, squeezing_q, finished_q, offered_q, last_block_q, last_word_q;
  logic restart, last_round, next_row, empties;

  assign restart = clear_i || (rows_i && first_i);
  assign last_round = round_q == 5'd23;
  assign load_o = finished_q && !offered_q;
  assign next_row = load_o && last_block_q;
  assign seed_o = rows_i && (first_i || next_row);
  assign absorb_o = full_i && !permuting_q;
  assign permute_o = permuting_q || (load_o && !last_block_q);
  assign empties = take_i && (last_word_q || (rows_i && row_ends_i));

  always_ff @(posedge clk_i) begin
    if (rst_i || restart) begin
      permuting_q <= !rst_i && rows_i;
      squeezing_q <= rows_i;
      finished_q <= 1'b0;
      offered_q <= 1'b0;
      round_q <= '0;
      block_q <= '0;
      last_block_q <= 1'b0;
      index_q <= '0;
      last_word_q <= 1'b0;
    end else begin
      permuting_q <= absorb_o || seed_o || (permute_o && !last_round);
      if (absorb_o) squeezing_q <= padded_i;
      finished_q <= (last_round && squeezing_q) || (finished_q && !load_o);
      offered_q <= load_o || (offered_q && !empties);
      if (permute_o) round_q <= last_round ? '0 : round_q + 5'd1;
      if (load_o && rows_i) begin
        // A row is 8, 12 or 16 blocks.
        block_q <= last_block_q ? '0 : block_q + 4'd1;
        last_block_q <= block_q == (level_i[1] ? 4'd14 : level_i[0] ? 4'd10 : 4'd6);
      end
      if (take_i) begin
        index_q <= empties ? '0 : index_q + 7'd1;
        last_word_q <= !empties && int'(index_q) == (rows_i || level_i == frodo_array_pkg::N640 ?
            frodo_array_pkg::SHAKE128_BITS / BITS - 2 : frodo_array_pkg::SHAKE256_BITS / BITS - 2);
      end
    end

    if (!rows_i) row_q <= '0;
    else if (seed_o) row_q <= row_q + 11'(CORES);
  end

  assign offered_o = offered_q;
  assign row_o = row_q;
  assign round_o = round_q;
  assign index_o = index_q;

`ifndef SYNTHESIS
  always @(posedge clk_i) if (!rst_i) TakesWhatIsOffered : assert (!take_i || offered_q);
`endif
endmodule
