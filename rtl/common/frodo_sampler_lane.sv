// Frodo.Sample for one element: 16 uniform bits become an error between -12 and 12.
//
// The magnitude is the number of entries of the set's table that lie below the upper 15 bits, and
// the lowest bit is the sign. Every entry is compared, so the time does not depend on the value.
// Keeping the hierarchy lets synthesis map a lane once.
(* keep_hierarchy *)
module frodo_sampler_lane (
    input  logic [ 1:0] level,
    input  logic [15:0] uniform,
    output logic [ 4:0] error     // Two's complement.
);
  // The cumulative distributions of the FrodoKEM specification. Nothing lies above 32767.
  localparam logic [15*12-1:0] TABLE_640 = {
    15'd32766, 15'd32762, 15'd32745, 15'd32689, 15'd32525, 15'd32103,
    15'd31145, 15'd29227, 15'd25843, 15'd20579, 15'd13363, 15'd4643
  };
  localparam logic [15*12-1:0] TABLE_976 = {
    {2{15'd32767}}, 15'd32766, 15'd32760, 15'd32731, 15'd32613,
    15'd32217, 15'd31116, 15'd28571, 15'd23689, 15'd15915, 15'd5638
  };
  localparam logic [15*12-1:0] TABLE_1344 = {
    {6{15'd32767}}, 15'd32765, 15'd32725, 15'd32361, 15'd30338, 15'd23462, 15'd9142
  };

  // As a chain of ANDs and ORs. Synthesis makes `>` a subtractor, even against a constant.
  function automatic logic exceeds(input logic [14:0] value, input logic [14:0] bound);
    exceeds = 1'b0;
    for (int j = 0; j < 15; j++) exceeds = bound[j] ? value[j] && exceeds : value[j] || exceeds;
  endfunction

  logic [12:1] reached;  // The table rises, so this is a thermometer code of the magnitude.
  logic [12:1] exactly;  // And this is its one-hot code.

  for (genvar i = 0; i < 12; i++) begin : g_compare
    assign reached[i+1] = level[1] ? exceeds(uniform[15:1], TABLE_1344[15*i+:15]) :
                          level[0] ? exceeds(uniform[15:1], TABLE_976[15*i+:15]) :
                                     exceeds(uniform[15:1], TABLE_640[15*i+:15]);
  end

  // Each signed value is a constant, which keeps an encoder and a negation off the critical path.
  assign exactly = reached & ~(reached >> 1);
  always_comb begin
    error = '0;
    for (int i = 1; i <= 12; i++) error |= {5{exactly[i]}} & (uniform[0] ? 5'(-i) : 5'(i));
  end
endmodule
