// Compares the ciphertext that decapsulation made with the one that it received, modulo q.
//
// It never stops early, and `rejected` steers nothing but the choice between k and s.
module comparator #(
    parameter int LANES = 16
) (
    input  logic                              clk,
    input  logic                              reset,
    input  logic               [         1:0] level,
    input  logic                              forget,      // A new operation begins.
    input  logic                              start,
    input  logic                              compares_c,  // The task, until `done`. Or else B'.
    input  logic                              pause,
    output logic                              done,
    output frodo_pkg::access_t                read,
    input  logic               [16*LANES-1:0] result0,
    input  logic               [16*LANES-1:0] b_prime,
    input  logic               [16*LANES-1:0] ciphertext,
    output logic                              rejected
);
  frodo_pkg::place_t place;
  logic [7:0] unused_count;
  logic active, reading, last, unused_ends_row;
  logic [LANES/8-1:0] compared, differing;
  logic [16*LANES-1:0] differences;

  assign reading = active && !pause;
  walker #(.LANES(LANES)) walk (
      .clk, .reset, .rows(11'd8), .columns(compares_c ? 14'd8 : {3'b0, frodo_pkg::n_of(level)}),
      .step(compares_c ? 8'd8 : 8'(LANES)), .square(compares_c), .advance(reading),
      .rewind(1'b0), .place, .count(unused_count), .ends_row(unused_ends_row), .last
  );
  assign read = {
    !reading ? frodo_pkg::NOWHERE :
    frodo_pkg::CIPHERTEXT | (compares_c ? frodo_pkg::RESULT0 : frodo_pkg::B_PRIME),
    place
  };

  assign differences = ((compares_c ? result0 : b_prime) ^ ciphertext) &
      {LANES{level != frodo_pkg::N640, 15'h7fff}};

  for (genvar i = 0; i < LANES / 8; i++) begin : g_octet
    always_ff @(posedge clk) begin
      if (reset) begin
        compared[i]  <= 1'b0;
        differing[i] <= 1'b0;
      end else begin
        compared[i]  <= reading && 8'(8 * i) >= place.lane && 8'(8 * i) < place.end_lane;
        differing[i] <= compared[i] && differences[128*i+:128] != '0;
      end
    end
  end

  always_ff @(posedge clk) begin
    if (reset) begin
      active   <= 1'b0;
      rejected <= 1'b0;
    end else begin
      active   <= start || (active && !(reading && last));
      rejected <= !forget && (rejected || differing != '0);
    end
  end
  delay #(.CYCLES(3)) drain (.clk, .reset, .in(reading && last), .out(done));
endmodule
