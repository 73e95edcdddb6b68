// Makes a word of elements from a stream of words: by Frodo.Unpack, Frodo.Encode or Frodo.Sample.
//
// Think of a word as 16 units of WORD bits. A slot uses as many units as an element has bits,
// from unit `phase_i` of one word, and goes on into the next.
module frodo_array_unpacker #(
    parameter int WORD = 4
) (
    input  logic               clk_i,
    input  logic [        1:0] format_i,
    input  logic [        1:0] level_i,
    input  logic               load_i,     // A slot enters,
    input  logic [        3:0] phase_i,
    input  logic [16*WORD-1:0] word_i,     // with the last word that was taken.
    output logic [16*WORD-1:0] elements_o  // From the next cycle.
);
  localparam int BITS = 16 * WORD;

  logic [BITS-1:0] ordered, held_q, word_d, word_q, aligned;
  logic [2*BITS-1:0] rotated;
  logic [3:0] phase_q;

  // Frodo.Pack fills each byte from its top bit.
  for (genvar i = 0; i < BITS; i++) begin : g_bit
    assign ordered[i] = format_i == frodo_array_pkg::PACKED ? word_i[i^7] : word_i[i];
  end

  for (genvar u = 0; u < 16; u++) begin : g_unit
    logic older;
    assign older = phase_i != 0 && int'(phase_i) < u + 1;
    assign word_d[WORD*u+:WORD] = older ? held_q[WORD*u+:WORD] : ordered[WORD*u+:WORD];
  end

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      held_q  <= ordered;
      word_q  <= word_d;
      phase_q <= phase_i;
    end
  end

  assign rotated = {word_q, word_q} >> (WORD * int'(phase_q));
  assign aligned = rotated[BITS-1:0];

  for (genvar e = 0; e < WORD; e++) begin : g_element
    logic [15:0] packed15, packed16, message, element;
    logic [4:0] error;

    assign packed15[15] = 1'b0;
    for (genvar b = 0; b < 16; b++) begin : g_bit
      assign packed16[b] = aligned[16*e+15-b];
      if (b < 15) begin : g_15
        assign packed15[b] = aligned[15*e+14-b];
      end
    end

    assign message = level_i[1] ? {aligned[4*e+:4], 12'b0} :
        level_i[0] ? {aligned[3*e+:3], 13'b0} : {1'b0, aligned[2*e+:2], 13'b0};

    frodo_sampler_lane sampler (.level(level_i), .uniform(word_q[16*e+:16]), .error);

    always_comb begin
      case (format_i)
        frodo_array_pkg::RAW: element = word_q[16*e+:16];
        frodo_array_pkg::PACKED: element = level_i == frodo_array_pkg::N640 ? packed15 : packed16;
        frodo_array_pkg::MESSAGE: element = message;
        default: element = {{11{error[4]}}, error};
      endcase
    end
    assign elements_o[16*e+:16] = element;
  end

  logic unused;
  assign unused = ^rotated[2*BITS-1:BITS];
endmodule
