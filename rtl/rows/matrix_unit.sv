// The matrix unit: AS + E, S'A + E', S'B + E'' and B'S on one row of multipliers.
//
// A beat in cycle c goes through these stages:
//
//   c      read the operands
//   c + 1  choose them, into the operand registers
//   c + 2  multiply, into the product registers; read the old sums
//   c + 3  add each product to its lane's sum, and write the sums
//
// AS sums across the lanes instead. Its products enter the adder tree in c + 3, and join the dot
// product ADDER_STAGES later. Finished entries of B are gathered, and a cycle after that a full
// word is added to its errors and written. `done` comes from the end of this longer path in every
// product.
module matrix_unit #(
    parameter int LANES           = 16,
    parameter int SMALL_LANES     = 8,
    parameter int ADDER_STAGES    = 0,
    parameter int MULTIPLIER_BITS = 16,
    parameter int ROW_GAP_CYCLES  = 0,
    parameter int RESULT_RAM      = frodo_pkg::TWO_SINGLE_PORT,
    parameter int OVERLAP_HASHING = 0
) (
    input  logic                                clk,
    input  logic                                reset,
    input  logic                 [        10:0] n,
    input  logic                                start,
    input  logic                                is_as,            // The product, until `done`.
    input  logic                                is_sa,
    input  logic                                is_sb,            // With none of these, it is B'S.
    input  logic                                follows_product,  // Then AS sums in b_prime.
    output logic                                done,
    // Rows of A.
    input  logic                                row_ready,
    output logic                                row_read,
    output logic                 [         7:0] row_word,
    input  logic                 [16*LANES-1:0] a,
    output logic                                release_row,
    // The other operands: a word of S for AS, or else columns of S', S and B', and a row of B.
    output frodo_pkg::access_t                  secret_read,
    output frodo_pkg::access_t                  key_read,
    output logic                                down_column,
    input  logic                 [16*LANES-1:0] s_word,
    input  logic                 [       127:0] s_column,
    input  logic                 [       127:0] secret_key_column,
    input  logic                 [       127:0] ciphertext_column,
    output frodo_pkg::access_t                  b_read,
    input  logic                 [16*LANES-1:0] public_key,
    // The sums.
    output frodo_pkg::access_t                  sums_read,
    input  logic                 [16*LANES-1:0] result0,
    input  logic                 [16*LANES-1:0] result1,
    input  logic                 [16*LANES-1:0] b_prime,
    output frodo_pkg::access_t                  sums_write,
    output logic                 [16*LANES-1:0] sums,
    output logic                                word_finished
);
  localparam int PLACE_BITS = frodo_pkg::PLACE_BITS;
  localparam bit TWO_RAMS = RESULT_RAM == frodo_pkg::TWO_SINGLE_PORT;

  // A row's first read falls in the cycle of the last write of the row before. Two single-port RAMs
  // have just traded places then, so the port is busy; and a row of one beat would read the very
  // sums that are being written. In those cases the first beat's sums come from a bypass register.
  localparam bit BYPASS_LARGE = TWO_RAMS && ROW_GAP_CYCLES == 0;
  localparam bit BYPASS_SMALL =
      TWO_RAMS || (RESULT_RAM == frodo_pkg::DUAL_PORT && SMALL_LANES == 64);
  localparam int BYPASS_LANES = BYPASS_LARGE ? LANES : BYPASS_SMALL ? SMALL_LANES : 0;

  // Cycle c.
  frodo_pkg::place_t place, column, whole_column, octet, summed;
  logic large_product, beat, starts_row, ends_dot, first_row, odd_row, last_row, finished, bypass;
  logic ends_b_word;

  assign large_product = is_as || is_sa;
  matrix_sequencer #(.LANES(LANES), .SMALL_LANES(SMALL_LANES),
      .ROW_GAP_CYCLES(ROW_GAP_CYCLES)) sequencer (
      .clk, .reset, .n, .start, .large_product,
      .takes_turns(RESULT_RAM == frodo_pkg::SINGLE_PORT && !is_as),
      .row_ready, .release_row, .beat, .starts_row, .ends_word_run(ends_dot), .first_row, .odd_row,
      .last_row, .sums(place), .column, .octet, .finished
  );

  assign row_read = beat && large_product;
  assign row_word = place.word;
  assign down_column = beat && !is_as;
  assign secret_read = {
    !beat ? frodo_pkg::NOWHERE :
    large_product || is_sb ? frodo_pkg::S : frodo_pkg::CIPHERTEXT,
    is_as ? place : column
  };
  assign key_read =
      {beat && !large_product && !is_sb ? frodo_pkg::SECRET_KEY : frodo_pkg::NOWHERE, whole_column};
  assign b_read = {beat && is_sb ? frodo_pkg::PUBLIC_KEY : frodo_pkg::NOWHERE, octet};

  assign bypass = starts_row && !first_row && (large_product ? BYPASS_LARGE : BYPASS_SMALL);
  assign ends_b_word = ends_dot && place.row == 3'd7 && (octet.end_lane == 8'(LANES) || last_row);
  always_comb begin
    whole_column = column;
    whole_column.row = '0;
    summed = place;
    if (large_product) summed.end_lane = 8'(LANES);  // With the padding.
  end

  // Cycle c + 1. A small product uses the lanes in which its sums lie, an octet for each row.
  logic [LANES/8-1:0] in_use, enable;
  logic [7:0] b_lane;
  logic [127:0] b_row;
  logic [16*LANES-1:0] publics, secrets, products;

  for (genvar i = 0; i < LANES / 8; i++) begin : g_in_use
    assign in_use[i] = beat && 8'(8 * i) >= summed.lane && 8'(8 * i) < summed.end_lane;
  end
  always_ff @(posedge clk) {enable, b_lane} <= {in_use, octet.lane};

  octet_mux #(.LANES(LANES)) b_select (.word(public_key), .lane(b_lane), .octet(b_row));

  for (genvar i = 0; i < LANES; i++) begin : g_operand
    localparam int ROW = i % SMALL_LANES / 8, COLUMN = i % 8;
    assign publics[16*i+:16] = large_product ? a[16*i+:16] :
                               is_sb ? b_row[16*COLUMN+:16] : ciphertext_column[16*ROW+:16];
    assign secrets[16*i+:16] = is_as ? s_word[16*i+:16] : is_sa ? s_column[15:0] :
                               is_sb ? s_column[16*ROW+:16] : secret_key_column[16*COLUMN+:16];
  end
  wire unused = ^{s_column, ciphertext_column};

  multipliers #(.LANES(LANES), .MULTIPLIER_BITS(MULTIPLIER_BITS)) lanes (
      .clk, .enable, .publics, .secrets, .products
  );

  // Cycles c + 2 and c + 3, for sums that stay in their lanes.
  frodo_pkg::place_t read_place, write_place;
  logic reading, writing, read_odd, write_odd, read_bypass, write_bypass, read_first, write_first;

  delay #(.WIDTH(4 + PLACE_BITS), .CYCLES(2)) to_read (
      .clk, .reset, .in({beat && !is_as, TWO_RAMS && odd_row, bypass, starts_row, summed}),
      .out({reading, read_odd, read_bypass, read_first, read_place})
  );
  delay #(.WIDTH(4 + PLACE_BITS), .CYCLES(1)) to_write (
      .clk, .reset, .in({reading, read_odd, read_bypass, read_first, read_place}),
      .out({writing, write_odd, write_bypass, write_first, write_place})
  );

  // From cycle c + 3, for AS.
  frodo_pkg::place_t e_place, b_place;
  logic reading_e;
  logic [16*LANES-1:0] gathered;

  dot_products #(.LANES(LANES), .ADDER_STAGES(ADDER_STAGES)) dots (
      .clk, .reset, .beat(beat && is_as), .ends_dot, .ends_word(ends_b_word), .b_row(octet),
      .b_column(place.row), .products, .word_due(reading_e), .due_place(e_place), .gathered
  );
  delay #(.WIDTH(1 + PLACE_BITS), .CYCLES(1)) to_b_write (
      .clk, .reset, .in({reading_e, e_place}), .out({word_finished, b_place})
  );
  delay #(.CYCLES(frodo_pkg::PRODUCT_CYCLES + ADDER_STAGES + 1)) drain (
      .clk, .reset, .in(finished), .out(done)
  );

  // The lanes' adders, and the result memories. Two of those trade places after each row.
  frodo_pkg::memories_t b_memory;
  logic [16*LANES-1:0] stored, old_sums, addends;
  logic b_in_b_prime;

  assign b_in_b_prime = OVERLAP_HASHING != 0 && follows_product;
  assign b_memory = b_in_b_prime ? frodo_pkg::B_PRIME : frodo_pkg::RESULT0;
  assign sums_read = reading_e ? {b_memory, e_place} : {
    !reading || read_bypass ? frodo_pkg::NOWHERE :
    read_odd ? frodo_pkg::RESULT1 : frodo_pkg::RESULT0,
    read_place
  };
  assign sums_write = word_finished ? {b_memory, b_place} : {
    !writing ? frodo_pkg::NOWHERE :
    TWO_RAMS && !write_odd ? frodo_pkg::RESULT1 : frodo_pkg::RESULT0,
    write_place
  };

  assign stored = is_as && b_in_b_prime ? b_prime :
      TWO_RAMS && writing && write_odd ? result1 : result0;
  assign addends = is_as ? gathered : products;

  for (genvar i = 0; i < LANES; i++) begin : g_sum
    if (i < BYPASS_LANES) begin : g_bypass
      logic [15:0] first_sum;
      always_ff @(posedge clk) if (writing && write_first) first_sum <= sums[16*i+:16];
      assign old_sums[16*i+:16] = writing && write_bypass ? first_sum : stored[16*i+:16];
    end else begin : g_stored
      assign old_sums[16*i+:16] = stored[16*i+:16];
    end
    assign sums[16*i+:16] = old_sums[16*i+:16] + addends[16*i+:16];
  end
  wire unused_bypass = write_bypass ^ write_first;  // With no bypass register.
endmodule
