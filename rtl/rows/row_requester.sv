// Asks the SHAKE core or the AES cores for the blocks of each row of A.
//
// With CONTINUOUS, the core goes on to the next row as soon as it is ready. Otherwise a row is
// asked for only once the one before has been handed over, and its own buffer is free.
module row_requester #(
    parameter int AES_CORES  = 1,
    parameter int CONTINUOUS = 0
) (
    input  logic        clk,
    input  logic        reset,
    input  logic [10:0] n,
    input  logic        aes,
    input  logic        start,
    input  logic        handed_over,
    input  logic        buffer_free,
    input  logic        shake_ready,
    input  logic        aes_ready,
    output logic        shake_seed,     // Absorb the seed of `row`.
    output logic        shake_squeeze,  // Make the row's next block.
    output logic        aes_request,
    output logic [10:0] row,
    output logic [10:0] column
);
  logic active, awaited, due, request, ends_row;
  logic [10:0] next_column;

  assign due = active && (column != '0 || CONTINUOUS != 0 || (awaited && buffer_free));
  assign shake_squeeze = due && !aes && shake_ready;
  assign shake_seed = shake_squeeze && column == '0;
  assign aes_request = due && aes && aes_ready;
  assign request = shake_squeeze || aes_request;

  assign next_column = column + (aes ? 11'(8 * AES_CORES) : 11'(frodo_pkg::SHAKE128_BYTES / 2));
  assign ends_row = next_column >= n;

  always_ff @(posedge clk) begin
    if (reset || start) begin
      {active, awaited, row, column} <= {!reset, 1'b1, 22'b0};
    end else begin
      awaited <= handed_over || (awaited && !request);
      if (request) column <= ends_row ? '0 : next_column;
      if (request && ends_row) {active, row} <= {row != n - 1, row + 11'd1};
    end
  end
endmodule
