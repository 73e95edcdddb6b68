// Reads the dump of an encapsulation and recomputes entries of B' = S'A + E' from it. Each must
// equal both the result memory's element and the bits of the packed ciphertext. Run it in the
// dump's folder.
module golden_tb;
  `include "parameters.vh"
  localparam N = GOLDEN_N, T = GOLDEN_LANES, D = GOLDEN_LOG_Q;
  localparam ROW_WORDS = (N + T - 1) / T, WORDS = (8 * GOLDEN_ROW_STRIDE + T - 1) / T;

  reg [16*T-1:0] a[0:N*ROW_WORDS-1], s[0:WORDS-1], e[0:WORDS-1], result[0:WORDS-1];
  reg [7:0] ct[0:GOLDEN_CT_BYTES-1];

  function [15:0] element(input [16*T-1:0] word, input integer index);
    element = word[16*(index%T)+:16];
  endfunction

  function [D-1:0] unpacked(input integer index);
    integer b;
    for (b = index * D; b < (index + 1) * D; b = b + 1) unpacked = {unpacked, ct[b/8][7-b%8]};
  endfunction

  integer entry, row, column, i, at, wrong = 0;
  reg [15:0] sum, stored;
  initial begin
    $readmemh("a.hex", a);
    $readmemh("03_sample/s.hex", s);
    $readmemh("03_sample/e.hex", e);
    $readmemh("04_multiply_a/result0.hex", result);
    $readmemh("outputs/ct.hex", ct);
    for (entry = 0; entry < 16; entry = entry + 1) begin
      row = entry % 8;
      column = entry * (N - 1) / 15;
      at = row * GOLDEN_ROW_STRIDE + column;
      sum = element(e[at/T], at);
      stored = element(result[at/T], at);
      for (i = 0; i < N; i = i + 1) begin
        at  = row * GOLDEN_ROW_STRIDE + i;
        sum = sum + element(s[at/T], at) * element(a[i*ROW_WORDS+column/T], column);
      end
      if (^sum === 1'bx || sum[D-1:0] !== stored[D-1:0] || sum[D-1:0] !== unpacked(row * N + column))
        wrong = wrong + 1;
    end
    $display("%0d of %0d entries wrong", wrong, entry);
  end
endmodule
