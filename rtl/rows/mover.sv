// The mover: clears the 8 x 8 sums, copies B' out of the result memory, or copies E'' into it.
//
// A word is read, registered and written in three cycles, and `done` follows the last write.
module mover #(
    parameter int LANES = 16
) (
    input  logic                              clk,
    input  logic                              reset,
    input  logic               [        10:0] n,
    input  logic                              start,
    input  logic                              copies_b_prime,  // The task, until `done`.
    input  logic                              copies_e,        // With neither, it clears.
    output logic                              done,
    output frodo_pkg::access_t                read,
    input  logic               [16*LANES-1:0] result0,
    input  logic               [       127:0] e_double_prime,
    output frodo_pkg::access_t                write,
    output logic               [16*LANES-1:0] write_data
);
  frodo_pkg::place_t place, source, target, write_place;
  logic [7:0] unused_count;
  logic active, last, loading, writing, unused_ends_row;

  walker #(.LANES(LANES)) walk (
      .clk, .reset, .rows(11'd8), .columns(copies_b_prime ? 14'(n) : 14'd8),
      .step(copies_b_prime ? 8'(LANES) : 8'd8), .square(!copies_b_prime), .advance(active),
      .rewind(1'b0), .place, .count(unused_count), .ends_row(unused_ends_row), .last
  );

  always_comb begin
    {source, target} = {place, place};
    if (copies_b_prime) target.end_lane = 8'(LANES);  // With the padding.
    else source.address = 11'(place.row);  // A word of E'' is a row.
  end

  assign read = {
    active && copies_b_prime ? frodo_pkg::RESULT0 :
    active && copies_e ? frodo_pkg::E_DOUBLE_PRIME : frodo_pkg::NOWHERE,
    source
  };
  assign write = {
    !writing ? frodo_pkg::NOWHERE : copies_b_prime ? frodo_pkg::B_PRIME : frodo_pkg::RESULT0,
    write_place
  };

  always_ff @(posedge clk) begin
    active <= !reset && (start || (active && !last));
    {loading, writing} <= reset ? '0 : {active, loading};
    if (loading)
      write_data <= copies_b_prime ? result0 : copies_e ? {(LANES / 8){e_double_prime}} : '0;
  end

  delay #(.WIDTH(frodo_pkg::PLACE_BITS), .CYCLES(2)) to_write (.clk, .reset,
      .in(target), .out(write_place));
  delay #(.CYCLES(3)) drain (.clk, .reset, .in(active && last), .out(done));
endmodule
