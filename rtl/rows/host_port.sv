// The host's way to the registers and to the key and ciphertext memories, while no operation runs.
//
// An item moves in order, 128 bits a transfer. A register has four transfers. A matrix has one for
// each octet, whose bytes are those of the standard's key or ciphertext: 15 of them where it is
// packed to 15 bits, and otherwise 16. A read's data comes in the next cycle.
//
// The host may stop short of an item's end. A transfer follows on from the one before only if it
// has the same item, direction and level, and no operation or reset came between them.
module host_port #(
    parameter int LANES = 16
) (
    input  logic                              clk,
    input  logic                              reset,
    input  logic               [         1:0] level,
    input  logic                              busy,
    input  logic               [         3:0] host_item,
    input  logic                              host_write,
    input  logic               [       127:0] host_write_data,
    input  logic                              host_read,
    output logic               [       127:0] host_read_data,
    output logic                              register_write,
    output logic               [         1:0] register_piece,
    input  logic               [       127:0] register_data,
    output frodo_pkg::access_t                write,
    output logic               [16*LANES-1:0] write_data,
    output frodo_pkg::access_t                read,
    input  logic               [16*LANES-1:0] public_key,
    input  logic               [       127:0] secret_key,
    input  logic               [       127:0] ciphertext
);
  frodo_pkg::place_t place;
  frodo_pkg::memories_t memory;
  logic [10:0] n, rows;
  logic [13:0] columns;
  logic [9:0] unused;
  logic [6:0] stream, stream_q;
  logic q15, writing, reading;

  assign n = frodo_pkg::n_of(level);
  assign q15 = level == frodo_pkg::N640;
  assign writing = host_write && !busy && !reset;
  assign reading = host_read && !busy && !reset;

  always_comb begin
    case (host_item)
      frodo_pkg::ITEM_B: {memory, rows, columns} = {frodo_pkg::PUBLIC_KEY, 11'd1, n, 3'b0};
      frodo_pkg::ITEM_S_TRANSPOSED:
          {memory, rows, columns} = {frodo_pkg::SECRET_KEY, 11'd8, 14'(n)};
      frodo_pkg::ITEM_B_PRIME: {memory, rows, columns} = {frodo_pkg::CIPHERTEXT, 11'd8, 14'(n)};
      frodo_pkg::ITEM_C: {memory, rows, columns} = {frodo_pkg::CIPHERTEXT, 11'd8, 14'd8};
      default: {memory, rows, columns} = {frodo_pkg::NOWHERE, 11'd4, 14'd8};
    endcase
  end

  assign stream = {host_item, host_write, level};
  always_ff @(posedge clk) begin
    if (reset) stream_q <= '0;
    else if (writing || reading) stream_q <= stream;
  end

  walker #(.LANES(LANES)) walk (
      .clk, .reset(reset || busy), .rows, .columns, .step(8'd8),
      .square(host_item == frodo_pkg::ITEM_C), .advance(writing || reading),
      .rewind(stream != stream_q), .place, .count(unused[9:2]),
      .ends_row(unused[0]), .last(unused[1])
  );

  assign register_write = writing;
  assign register_piece = place.row[1:0];
  assign write = {writing ? memory : frodo_pkg::NOWHERE, place};
  assign read = {reading ? memory : frodo_pkg::NOWHERE, place};
  assign write_data = {(LANES / 8){
    host_item == frodo_pkg::ITEM_S_TRANSPOSED ? host_write_data :
        frodo_pkg::unpack(host_write_data, q15)
  }};

  // Outside the cycle after a read the port shows zeros, not what the datapath has read.
  frodo_pkg::memories_t read_memory;
  logic [7:0] read_lane;
  logic [127:0] read_register, b_row;

  always_ff @(posedge clk) begin
    read_memory <= reading ? memory : frodo_pkg::NOWHERE;
    read_register <= reading ? register_data : '0;
    read_lane <= place.lane;
  end
  octet_mux #(.LANES(LANES)) b_select (.word(public_key), .lane(read_lane), .octet(b_row));

  assign host_read_data = read_memory == frodo_pkg::NOWHERE ? read_register :
      read_memory == frodo_pkg::SECRET_KEY ? secret_key :
      frodo_pkg::pack(read_memory == frodo_pkg::PUBLIC_KEY ? b_row : ciphertext, q15);
endmodule
