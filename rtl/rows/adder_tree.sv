// Sums LANES elements modulo 2^16 in a binary tree, with STAGES pipeline registers.
//
// The registers cut the tree, and the accumulator that follows it, into parts of equal depth.
module adder_tree #(
    parameter int LANES  = 16,
    parameter int STAGES = 0    // At most one for each level.
) (
    input  logic                clk,
    input  logic [16*LANES-1:0] terms,
    output logic [        15:0] sum
);
  localparam int LEVELS = $clog2(LANES);

  for (genvar level = 0; level <= LEVELS; level++) begin : g_level
    localparam int COUNT = frodo_pkg::ceil_div(LANES, 1 << level);
    logic [16*COUNT-1:0] sums;

    if (level == 0) begin : g_leaves
      assign sums = terms;
    end else begin : g_adders
      localparam int BELOW = frodo_pkg::ceil_div(LANES, 1 << (level - 1));
      logic [32*COUNT-1:0] pairs;
      logic [16*COUNT-1:0] added;

      assign pairs = (32 * COUNT)'(g_level[level-1].sums[16*BELOW-1:0]);
      for (genvar i = 0; i < COUNT; i++) begin : g_adder
        assign added[16*i+:16] = pairs[32*i+:16] + pairs[32*i+16+:16];
      end

      if (level * (STAGES + 1) / (LEVELS + 1) >
          (level - 1) * (STAGES + 1) / (LEVELS + 1)) begin : g_cut
        always_ff @(posedge clk) sums <= added;
      end else begin : g_wire
        assign sums = added;
      end
    end
  end

  assign sum = g_level[LEVELS].sums;
  wire unused = clk;  // With no stages.
endmodule
