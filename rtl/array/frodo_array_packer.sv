// Makes a stream of words from words of elements, in two stages: by Frodo.Pack or Frodo.Decode.
//
// Think of a word as 16 units of WORD bits. A slot fills as many units as an element has bits, and
// gives the word if that fills its last.
module frodo_array_packer #(
    parameter int WORD = 4
) (
    input  logic               clk_i,
    input  logic               restart_i,
    input  logic [        1:0] format_i,
    input  logic [        1:0] level_i,
    input  logic               load_i,      // A slot enters the first stage.
    input  logic [16*WORD-1:0] elements_i,
    input  logic               pack_i,      // A slot goes on to the second,
    output logic               gives_o,     // and fills a word,
    output logic [16*WORD-1:0] word_o       // which is here from the next cycle.
);
  localparam int BITS = 16 * WORD;

  logic [BITS-1:0] packed16, fields_d, fields_q, partial_q, filled, reversed, word_q, placed;
  logic [15*WORD-1:0] packed15;
  logic [ 2*WORD-1:0] decoded2;
  logic [ 3*WORD-1:0] decoded3;
  logic [ 4*WORD-1:0] decoded4;
  logic [ 2*BITS-1:0] rotated;
  logic [3:0] phase_d, phase_q;

  for (genvar e = 0; e < WORD; e++) begin : g_element
    logic [15:0] element;
    assign element = elements_i[16*e+:16];
    for (genvar b = 0; b < 16; b++) begin : g_bit
      assign packed16[16*e+b] = element[15-b];
      if (b < 15) begin : g_15
        assign packed15[15*e+b] = element[14-b];
      end
    end
    // Halves round up.
    assign decoded2[2*e+:2] = element[14:13] + 2'(element[12]);
    assign decoded3[3*e+:3] = element[15:13] + 3'(element[12]);
    assign decoded4[4*e+:4] = element[15:12] + 4'(element[11]);
  end

  // The units beyond a slot's own are never given, so they may hold anything.
  always_comb begin
    fields_d = format_i == frodo_array_pkg::RAW ? elements_i : packed16;
    if (format_i == frodo_array_pkg::MESSAGE) begin
      fields_d[4*WORD-1:0] = decoded4;
      if (level_i == frodo_array_pkg::N976) fields_d[3*WORD-1:0] = decoded3;
      if (level_i == frodo_array_pkg::N640) fields_d[2*WORD-1:0] = decoded2;
    end else if (format_i == frodo_array_pkg::PACKED && level_i == frodo_array_pkg::N640) begin
      fields_d[15*WORD-1:0] = packed15;
    end
  end

  assign {gives_o, phase_d} = 5'(phase_q) + frodo_array_pkg::bits_of(format_i, level_i);
  assign rotated = {fields_q, fields_q} << (WORD * int'(phase_q));
  assign placed = rotated[2*BITS-1:BITS];

  for (genvar u = 0; u < 16; u++) begin : g_unit
    logic open;
    assign open = 5'(phase_q) <= 5'(u);
    assign filled[WORD*u+:WORD] = open ? placed[WORD*u+:WORD] : partial_q[WORD*u+:WORD];
    always_ff @(posedge clk_i)
      if (pack_i && (open || gives_o)) partial_q[WORD*u+:WORD] <= placed[WORD*u+:WORD];
  end

  // Frodo.Pack fills each byte from its top bit.
  for (genvar i = 0; i < BITS; i++) begin : g_bit
    assign reversed[i] = filled[i^7];
  end

  always_ff @(posedge clk_i) begin
    if (restart_i) phase_q <= '0;
    else if (pack_i) phase_q <= phase_d;
    if (load_i) fields_q <= fields_d;
    if (pack_i) word_q <= format_i == frodo_array_pkg::PACKED ? reversed : filled;
  end

  assign word_o = word_q;

  logic unused;
  assign unused = ^rotated[BITS-1:0];
endmodule
