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

  logic [15*12-1:0] bounds;
  logic [12:1] reached;  // The table rises, so this is a thermometer code of the magnitude.
  logic [3:0] magnitude;

  assign bounds = level[1] ? TABLE_1344 : level[0] ? TABLE_976 : TABLE_640;
  for (genvar i = 0; i < 12; i++) begin : g_compare
    assign reached[i+1] = uniform[15:1] > bounds[15*i+:15];
  end

  // Bit j of the magnitude flips at every multiple of 2^j.
  assign magnitude = {reached[8], ^(reached & 12'h888), ^(reached & 12'haaa), ^reached};
  assign error = uniform[0] ? -{1'b0, magnitude} : {1'b0, magnitude};
endmodule
