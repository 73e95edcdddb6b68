// The codec, which works on the E'' memory: E'' += Encode(u), an element a cycle; and for
// decryption C - B'S and then u = Decode(C - B'S), a row a cycle.
//
// A row is read, changed in a register, and written.
module codec #(
    parameter int LANES = 16
) (
    input  logic                              clk,
    input  logic                              reset,
    input  logic               [         1:0] level,
    input  logic                              start,
    input  logic                              encodes,         // The task, until `done`.
    input  logic                              subtracts,       // With neither, it decodes.
    output logic                              done,
    output frodo_pkg::access_t                read,
    input  logic               [       127:0] e_double_prime,
    input  logic               [       127:0] c,
    input  logic               [16*LANES-1:0] result0,
    output frodo_pkg::access_t                write,
    output logic               [       127:0] write_data,
    input  logic               [       255:0] u,
    output logic               [        31:0] u_strobes,
    output logic               [       255:0] decoded
);
  // First stage: read.
  frodo_pkg::place_t place, source, target;
  logic [7:0] unused_count;
  logic active, ends_row, last;

  walker #(.LANES(LANES)) walk (
      .clk, .reset, .rows(11'd8), .columns(14'd8), .step(encodes ? 8'd1 : 8'd8), .square(1'b1),
      .advance(active), .rewind(1'b0), .place, .count(unused_count), .ends_row, .last
  );

  always_comb begin
    source = place;
    if (!subtracts) source.address = 11'(place.row);  // A word of E'' is a row.
  end
  assign read = {
    !active || place.lane[2:0] != '0 ? frodo_pkg::NOWHERE :
    subtracts ? frodo_pkg::RESULT0 | frodo_pkg::CIPHERTEXT : frodo_pkg::E_DOUBLE_PRIME,
    source
  };

  // Second stage: compute. An entry carries the top 2, 3 or 4 of its 15, 16 or 16 bits.
  logic [7:0] lane;
  logic [2:0] row, write_row;
  logic computing, row_complete, writing;
  logic [1:0] ending;
  logic [127:0] sums;
  logic [15:0] encoded, with_message;
  logic [5:0] entry;

  always_ff @(posedge clk) begin
    active <= !reset && (start || (active && !last));
    {computing, row_complete} <= reset ? '0 : {active, active && ends_row};
    {lane, row, write_row} <= {place.lane, place.row, row};
    writing <= !reset && row_complete && (encodes || subtracts);
    ending <= reset ? '0 : {ending[0], active && last};
  end

  logic [63:0][1:0] u_by_2;
  logic [63:0][3:0] u_by_3, u_by_4;
  assign {u_by_2, u_by_4} = {u[127:0], u};
  for (genvar i = 0; i < 64; i++) begin : g_by_3
    assign u_by_3[i] = {u[3*i+:3], 1'b0};
  end

  assign entry = {row, lane[2:0]};
  assign encoded =
      {level[1] ? u_by_4[entry] : level[0] ? u_by_3[entry] : {1'b0, u_by_2[entry], 1'b0}, 12'b0};
  assign with_message = e_double_prime[16*lane[2:0]+:16] + encoded;
  octet_mux #(.LANES(LANES)) sums_select (.word(result0), .lane, .octet(sums));

  logic [15:0] bits2;
  logic [23:0] bits3;
  logic [31:0] bits4;

  for (genvar i = 0; i < 8; i++) begin : g_entry
    // The operands come late, so the low byte's borrow is taken in the third stage.
    logic [8:0] low;
    logic [7:0] high;
    always_ff @(posedge clk) begin
      if (computing && subtracts) begin
        low  <= 9'(c[16*i+:8]) - 9'(sums[16*i+:8]);
        high <= c[16*i+8+:8] - sums[16*i+8+:8];
      end else if (computing && encodes && lane[2:0] == 3'(i)) begin
        low  <= 9'(with_message[7:0]);
        high <= with_message[15:8];
      end
    end
    assign write_data[16*i+:16] = {high - 8'(low[8]), low[7:0]};

    // Decode rounds to the nearest, and halves up.
    logic [15:11] top;
    assign top = e_double_prime[16*i+11+:5];
    assign bits2[2*i+:2] = top[14:13] + 2'(top[12]);
    assign bits3[3*i+:3] = top[15:13] + 3'(top[12]);
    assign bits4[4*i+:4] = top[15:12] + 4'(top[11]);
  end

  // A row is 2, 3 or 4 bytes of u.
  logic decoding;
  assign decoding = computing && !encodes && !subtracts;
  assign decoded = level[1] ? {8{bits4}} : level[0] ? 256'({8{bits3}}) : 256'({8{bits2}});
  for (genvar i = 0; i < 32; i++) begin : g_strobe
    assign u_strobes[i] = decoding &&
        4'(row) == (level[1] ? 4'(i / 4) : level[0] ? 4'(i / 3) : 4'(i / 2));
  end

  // Third stage: write. `done` follows the last write, to the memory or to u.
  logic written;
  always_ff @(posedge clk) written <= !reset && ending[1] && writing;
  assign done = written || (ending[1] && !writing);

  always_comb begin
    target = '0;
    {target.address, target.end_lane} = {11'(write_row), 8'd8};
  end
  assign write = {writing ? frodo_pkg::E_DOUBLE_PRIME : frodo_pkg::NOWHERE, target};
endmodule
