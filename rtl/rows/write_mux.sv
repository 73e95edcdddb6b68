// The write side of a memory: the place, the data and the lanes of whichever block writes to it.
module write_mux #(
    parameter logic [8:0] MEMORY  = frodo_pkg::S,
    parameter int         CLIENTS = 1,
    parameter int         LANES   = 16,
    parameter int         GRAIN   = 8              // Lanes that are always written together.
) (
    input  logic              [    CLIENTS-1:0][frodo_pkg::ACCESS_BITS-1:0] accesses,
    input  logic              [    CLIENTS-1:0][              16*LANES-1:0] words,
    output frodo_pkg::place_t                                               place,
    output logic              [   16*LANES-1:0]                             data,
    output logic              [LANES/GRAIN-1:0]                             strobes
);
  logic [CLIENTS-1:0] chosen;
  port_mux #(.MEMORY(MEMORY), .CLIENTS(CLIENTS)) mux (.accesses, .chosen, .place);

  always_comb begin
    data = words[0];
    for (int i = 1; i < CLIENTS; i++) if (chosen[i]) data = words[i];

    strobes = '0;
    if (chosen != '0) begin
      for (int i = 0; i < LANES / GRAIN; i++) begin
        strobes[i] = GRAIN == LANES ||
            (8'(GRAIN * i) >= place.lane && 8'(GRAIN * i) < place.end_lane);
      end
    end
  end
endmodule
