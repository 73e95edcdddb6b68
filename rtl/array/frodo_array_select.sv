// Picks one of COUNT words, as a tree of 4-to-1 multiplexers: each bit of one is a 6-input LUT.
module frodo_array_select #(
    parameter int WIDTH = 1,
    parameter int COUNT = 2
) (
    input  logic [  WIDTH*COUNT-1:0] words_i,
    input  logic [$clog2(COUNT)-1:0] index_i,
    output logic [        WIDTH-1:0] word_o
);
  localparam int LEVELS = ($clog2(COUNT) + 1) / 2;

  logic [2*LEVELS-1:0] index;
  assign index = (2 * LEVELS)'(index_i);

  for (genvar level = 0; level <= LEVELS; level++) begin : g_level
    localparam int HERE = (COUNT - 1) / 4 ** level + 1;
    logic [WIDTH*HERE-1:0] words;

    if (level == 0) begin : g_leaves
      assign words = words_i;
    end else begin : g_nodes
      localparam int BELOW = (COUNT - 1) / 4 ** (level - 1) + 1;

      for (genvar i = 0; i < HERE; i++) begin : g_node
        // An index beyond the last word may give any, so the nearest stands in.
        localparam int A = 4 * i, B = A + 1 < BELOW ? A + 1 : A;
        localparam int C = A + 2 < BELOW ? A + 2 : A, D = A + 3 < BELOW ? A + 3 : A + 2 < BELOW ? C : B;
        logic [WIDTH-1:0] low, high, picked;

        assign low = index[2*level-2] ? g_level[level-1].words[WIDTH*B+:WIDTH] :
            g_level[level-1].words[WIDTH*A+:WIDTH];
        assign high = index[2*level-2] ? g_level[level-1].words[WIDTH*D+:WIDTH] :
            g_level[level-1].words[WIDTH*C+:WIDTH];
        assign picked = index[2*level-1] ? high : low;

        if (A + 2 < BELOW) begin : g_lut
          frodo_boundary #(.WIDTH(WIDTH)) boundary (.value_i(picked), .value_o(words[WIDTH*i+:WIDTH]));
        end else begin : g_smaller
          assign words[WIDTH*i+:WIDTH] = picked;
        end
      end
    end
  end

  assign word_o = g_level[LEVELS].words;
endmodule
