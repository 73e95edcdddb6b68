// Half of a lane of logic: sum_o = sum_i + digit a, for a digit from -2 to 2.
(* keep_hierarchy *)
module frodo_array_digit (
    input  logic [15:0] a_i,
    input  logic [ 2:0] digit_i,  // {negative, two, one}
    input  logic [15:0] sum_i,
    output logic [15:0] sum_o
);
  logic [15:0] multiple;
  logic unused;

  assign multiple = (a_i & {16{digit_i[0]}}) | ((a_i << 1) & {16{digit_i[1]}});
  // x + y is x - ~y - 1. As a subtraction, choosing the multiple joins the carry chain's LUTs.
  assign {sum_o, unused} = {sum_i, 1'b0} - {multiple ^ {16{!digit_i[2]}}, !digit_i[2]};
endmodule
