// The sampler: turns the distributor's words into S, then E, then E'', with no latency.
//
// The errors E also go to the memory in which the product sums, so that adding them costs nothing.
// In key generation, S also goes to the secret key.
module sampler #(
    parameter int LANES         = 16,
    parameter int SAMPLER_LANES = 16   // A divisor of LANES.
) (
    input  logic                                      clk,
    input  logic                                      reset,
    input  logic                                      keygen,
    input  logic                 [               1:0] level,
    input  frodo_pkg::memories_t                      sums,
    output logic                 [               7:0] count,       // The elements that it wants,
    output logic                                      last,        // which end the stream.
    input  logic                                      valid,
    input  logic                 [16*SAMPLER_LANES-1:0] uniform,
    output logic                                      done,
    output frodo_pkg::access_t                        write,
    output frodo_pkg::access_t                        key_write,   // The same, without padding.
    output logic                 [      16*LANES-1:0] write_data
);
  typedef enum logic [1:0] {SECRET, ERRORS, SMALL_ERRORS} matrix_t;
  localparam int SMALL_LANES = SAMPLER_LANES < 8 ? SAMPLER_LANES : 8;

  matrix_t matrix;
  frodo_pkg::place_t place, padded;
  frodo_pkg::memories_t target;
  logic [10:0] n;
  logic tall, ends_row, ends_matrix;

  assign n = frodo_pkg::n_of(level);
  assign tall = matrix == ERRORS && keygen;  // n x 8, and so one run of words.

  walker #(.LANES(LANES)) walk (
      .clk, .reset,
      .rows(tall ? 11'd1 : 11'd8),
      .columns(matrix == SMALL_ERRORS ? 14'd8 : tall ? {n, 3'b0} : 14'(n)),
      .step(matrix == SMALL_ERRORS ? 8'(SMALL_LANES) : 8'(SAMPLER_LANES)),
      .square(1'b0), .advance(valid), .rewind(1'b0), .place, .count, .ends_row, .last(ends_matrix)
  );

  assign last = ends_matrix && (tall || matrix == SMALL_ERRORS);
  assign done = valid && last;

  always_ff @(posedge clk) begin
    if (reset || done) matrix <= SECRET;
    else if (valid && ends_matrix && matrix == SECRET) matrix <= ERRORS;
    else if (valid && ends_matrix) matrix <= SMALL_ERRORS;
  end

  // The zeros that pad a row are written with its last samples.
  always_comb begin
    padded = place;
    if (ends_row && !tall) padded.end_lane = 8'(LANES);
  end
  assign target = matrix == SECRET ? frodo_pkg::S :
                  matrix == ERRORS ? frodo_pkg::E | sums : frodo_pkg::E_DOUBLE_PRIME;
  assign write = {valid ? target : frodo_pkg::NOWHERE, padded};
  assign key_write =
      {valid && keygen && matrix == SECRET ? frodo_pkg::SECRET_KEY : frodo_pkg::NOWHERE, place};

  logic [SAMPLER_LANES-1:0][4:0] errors;
  for (genvar i = 0; i < SAMPLER_LANES; i++) begin : g_lane
    frodo_sampler_lane lane (.level, .uniform(uniform[16*i+:16]), .error(errors[i]));
  end

  // The samples are repeated across the word, and the place says which copy is written.
  for (genvar i = 0; i < LANES; i++) begin : g_copy
    logic [4:0] error;
    assign error = 8'(i / 8 * 8) < place.end_lane ? errors[i%SAMPLER_LANES] : '0;
    assign write_data[16*i+:16] = {{11{error[4]}}, error};
  end
endmodule
