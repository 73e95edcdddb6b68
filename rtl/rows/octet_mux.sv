// Picks from a word the octet that holds a lane.
module octet_mux #(
    parameter int LANES = 16
) (
    input  logic [16*LANES-1:0] word,
    input  logic [         7:0] lane,
    output logic [       127:0] octet
);
  localparam int OCTETS = LANES / 8;
  localparam logic [4:0] INDEX_MASK = 5'((1 << $clog2(OCTETS)) - 1);

  wire unused = ^lane;

  always_comb begin
    octet = word[127:0];
    for (int i = 1; i < OCTETS; i++)
      if ((lane[7:3] & INDEX_MASK) == 5'(i)) octet = word[128*i+:128];
  end
endmodule
