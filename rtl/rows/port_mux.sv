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

  logic [CLIENTS*PLACE_BITS-1:0] places;

  for (genvar i = 0; i < CLIENTS; i++) begin : g_client
    frodo_pkg::memories_t memories;
    assign {memories, places[PLACE_BITS*i+:PLACE_BITS]} = accesses[i];
    assign chosen[i] = (memories & MEMORY) != '0;
  end

  always_comb begin
    place = places[PLACE_BITS-1:0];
    for (int i = 1; i < CLIENTS; i++) if (chosen[i]) place = places[PLACE_BITS*i+:PLACE_BITS];
  end
endmodule
