// A memory of words, with the multiplexers that let several blocks share its ports.
//
// A word is on `read_data` from the cycle after its read until the next read. With
// EXTRA_READ_PORT, reader 0 has a port of its own, whose word is the upper one of `read_data`.
module word_memory #(
    parameter logic [8:0] MEMORY  = frodo_pkg::E,
    parameter int         LANES   = 16,
    parameter int         DEPTH   = 672,
    parameter int         GRAIN   = 8,                    // Lanes that are always written together.
    parameter int         PORTS   = frodo_pkg::ONE_PORT,
    parameter int         WRITERS = 1,
    parameter int         READERS = 1,
    parameter int         OUTPUTS = PORTS == frodo_pkg::EXTRA_READ_PORT ? 2 : 1
) (
    input  logic                                          clk,
    input  logic [WRITERS-1:0][frodo_pkg::ACCESS_BITS-1:0] writes,
    input  logic [WRITERS-1:0][              16*LANES-1:0] write_data,
    input  logic [READERS-1:0][frodo_pkg::ACCESS_BITS-1:0] reads,
    output logic [OUTPUTS-1:0][              16*LANES-1:0] read_data
);
  localparam int WIDTH = 16 * LANES, STROBES = LANES / GRAIN, ADDRESS_BITS = $clog2(DEPTH);
  localparam int SHARING = READERS - (OUTPUTS - 1);  // Readers on the first port.

  frodo_pkg::place_t write_place, read_place;
  logic [WIDTH-1:0] data;
  logic [STROBES-1:0] strobes;
  logic [SHARING-1:0] reading;
  logic [ADDRESS_BITS-1:0] write_address, read_address;

  write_mux #(.MEMORY(MEMORY), .CLIENTS(WRITERS), .LANES(LANES), .GRAIN(GRAIN)) writer (
      .accesses(writes), .words(write_data), .place(write_place), .data, .strobes
  );
  port_mux #(.MEMORY(MEMORY), .CLIENTS(SHARING)) reader (
      .accesses(reads[READERS-1:OUTPUTS-1]), .chosen(reading), .place(read_place)
  );
  assign write_address = ADDRESS_BITS'(write_place.address);
  assign read_address  = ADDRESS_BITS'(read_place.address);
  wire unused = ^{write_place, read_place};

  if (PORTS == frodo_pkg::ONE_PORT) begin : g_one_port
    frodo_ram_single_port #(.WIDTH(WIDTH), .DEPTH(DEPTH), .STROBES(STROBES)) ram (
        .clk, .read(|reading), .write(strobes), .address(|strobes ? write_address : read_address),
        .write_data(data), .read_data
    );
  end else if (PORTS == frodo_pkg::READ_AND_WRITE_PORTS) begin : g_read_and_write_ports
    frodo_ram_dual_port #(.WIDTH(WIDTH), .DEPTH(DEPTH), .STROBES(STROBES)) ram (
        .clk, .read(|reading), .read_address, .read_data,
        .write(strobes), .write_address, .write_data(data)
    );
  end else begin : g_extra_read_port
    frodo_pkg::place_t extra_place;
    logic extra_read;
    port_mux #(.MEMORY(MEMORY), .CLIENTS(1)) extra_reader (
        .accesses(reads[0]), .chosen(extra_read), .place(extra_place)
    );
    wire unused_extra = ^extra_place;

    frodo_ram_true_dual_port #(.WIDTH(WIDTH), .DEPTH(DEPTH), .STROBES(STROBES)) ram (
        .clk,
        .a_read(|reading), .a_write(strobes), .a_address(|strobes ? write_address : read_address),
        .a_write_data(data), .a_read_data(read_data[0]),
        .b_read(extra_read), .b_write(STROBES'(0)), .b_address(ADDRESS_BITS'(extra_place.address)),
        .b_write_data(WIDTH'(0)), .b_read_data(read_data[1])
    );
  end
endmodule
