// Gives a memory's port to the block that names that memory in its access.
//
// There is no arbiter: the controller never runs two steps at once that need the same port.
module port_mux #(
    parameter logic [8:0] MEMORY  = frodo_pkg::S,
    parameter int         CLIENTS = 1
) (
    input  logic              [CLIENTS-1:0][frodo_pkg::ACCESS_BITS-1:0] accesses,
    output logic              [CLIENTS-1:0]                             chosen,
    output frodo_pkg::place_t                                           place
);
  localparam int PLACE_BITS = frodo_pkg::PLACE_BITS;

  always_comb begin
    place = accesses[0][PLACE_BITS-1:0];
    for (int i = 0; i < CLIENTS; i++) begin
      chosen[i] = (accesses[i][frodo_pkg::ACCESS_BITS-1:PLACE_BITS] & MEMORY) != '0;
      if (chosen[i]) place = accesses[i][PLACE_BITS-1:0];
    end
  end
endmodule
