// Wires that synthesis may not map across, so that a signal which many gates use is made once.
(* keep_hierarchy *)
module frodo_boundary #(
    parameter int WIDTH = 1
) (
    input  logic [WIDTH-1:0] value_i,
    output logic [WIDTH-1:0] value_o
);
  assign value_o = value_i;
endmodule
