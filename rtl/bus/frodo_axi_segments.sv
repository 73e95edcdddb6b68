// Where an operation's streams lie in memory, as a ROM: its inputs, and then its outputs.
module frodo_axi_segments (
    input  logic                    [1:0] operation_i,
    input  logic                    [1:0] level_i,
    input  logic                          salted_i,
    input  logic                    [2:0] index_i,
    output frodo_axi_pkg::segment_t       segment_o
);
  localparam logic [2:0] RANDOM = frodo_axi_pkg::RANDOM, PK = frodo_axi_pkg::PK;
  localparam logic [2:0] SK = frodo_axi_pkg::SK, CT = frodo_axi_pkg::CT, SS = frodo_axi_pkg::SS;
  localparam int BITS = frodo_axi_pkg::SEGMENT_BITS;

  function automatic logic [BITS-1:0] read(input logic [2:0] buffer, input logic [12:0] offset,
                                           input logic [11:0] length);
    read = {2'b10, buffer, offset, length};
  endfunction

  function automatic logic [BITS-1:0] write(input logic [2:0] buffer, input logic [12:0] offset,
                                            input logic [11:0] length);
    write = {2'b11, buffer, offset, length};
  endfunction

  logic [6*BITS-1:0] by_set;

  // Each set has its own constants, so that no adder is built.
  for (genvar set = 0; set < 6; set++) begin : g_set
    localparam int LEVEL = set / 2;
    localparam int N = LEVEL == 0 ? 640 : LEVEL == 1 ? 976 : 1344, D = LEVEL == 0 ? 15 : 16;
    // In units of 8 bytes. A secret key is s, the public key, S transposed and pkh.
    localparam logic [11:0] SECRET = 12'(2 + LEVEL), SEED_A = 2, S = 12'(2 * N);
    localparam logic [11:0] SALT = set % 2 == 1 ? SECRET << 1 : '0, SEED_SE = SECRET << set % 2;
    localparam logic [11:0] KEY = SEED_A + 12'(N * D / 8), CIPHERTEXT = 12'((N + 8) * D / 8) + SALT;
    localparam logic [12:0] AT_KEY = 13'(SECRET), AT_S = AT_KEY + 13'(KEY), AT_PKH = AT_S + 13'(S);

    logic [BITS-1:0] segment;
    assign by_set[BITS*set+:BITS] = segment;

    always_comb begin
      case ({operation_i, index_i})
        {frodo_array_pkg::KEYGEN, 3'd0}: segment = read(RANDOM, 0, SECRET + SEED_SE + SEED_A);
        {frodo_array_pkg::KEYGEN, 3'd1}: segment = write(SK, AT_S, S);
        {frodo_array_pkg::KEYGEN, 3'd2}: segment = write(SK, 0, SECRET + KEY);
        {frodo_array_pkg::KEYGEN, 3'd3}: segment = write(PK, 0, KEY);
        {frodo_array_pkg::KEYGEN, 3'd4}: segment = write(SK, AT_PKH, SECRET);

        {frodo_array_pkg::ENCAPS, 3'd0}: segment = read(PK, 0, KEY);
        {frodo_array_pkg::ENCAPS, 3'd1}: segment = read(RANDOM, 0, SECRET + SALT);
        {frodo_array_pkg::ENCAPS, 3'd2}: segment = write(CT, 0, CIPHERTEXT);
        {frodo_array_pkg::ENCAPS, 3'd3}: segment = write(SS, 0, SECRET);

        {frodo_array_pkg::DECAPS, 3'd0}: segment = read(CT, 0, CIPHERTEXT);
        {frodo_array_pkg::DECAPS, 3'd1}: segment = read(SK, 0, SECRET);
        {frodo_array_pkg::DECAPS, 3'd2}: segment = read(SK, AT_S, S + SECRET);
        {frodo_array_pkg::DECAPS, 3'd3}: segment = read(SK, AT_KEY, KEY);
        {frodo_array_pkg::DECAPS, 3'd4}: segment = write(SS, 0, SECRET);
        default: segment = '0;
      endcase
    end
  end

  always_comb begin
    segment_o = '0;
    for (int set = 0; set < 6; set++)
      if ({level_i, salted_i} == 3'(set)) segment_o = by_set[BITS*set+:BITS];
  end
endmodule
