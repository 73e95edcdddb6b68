// One product: sum_o = sum_i + a s, modulo 2^16. frodo_array_secret has the forms of s.
(* keep_hierarchy *)
module frodo_array_lane #(
    parameter int DSP_LANES = 0
) (
    input  logic [15:0] a_i,
    input  logic [15:0] five_a_i,  // Made once for the eight rows.
    input  logic [ 5:0] s_i,
    input  logic [15:0] sum_i,
    output logic [15:0] sum_o
);
  // x + y is x - ~y - 1. As a subtraction, choosing the multiple joins the carry chain's LUTs.
  function automatic logic [15:0] add(input logic [15:0] sum, input logic [15:0] a,
                                      input logic [2:0] digit);
    logic [15:0] multiple;
    multiple = (a & {16{digit[0]}}) | ((a << 1) & {16{digit[1]}});
    add = 16'(({sum, 1'b0} - {multiple ^ {16{!digit[2]}}, !digit[2]}) >> 1);
  endfunction

  if (DSP_LANES != 0) begin : g_dsp
    assign sum_o = sum_i + 16'($signed(a_i) * $signed(s_i));
    logic unused;
    assign unused = ^five_a_i;
  end else begin : g_logic
    assign sum_o = add(add(sum_i, a_i, s_i[2:0]), five_a_i, s_i[5:3]);
  end
endmodule
