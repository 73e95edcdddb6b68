// Cuts an operation's segments into bursts, and announces each once its FIFO can serve it whole.
//
// A burst ends at a multiple of BURST_BEATS words, so none crosses 4 KiB. Every read is answered
// before the first write, which lets one address serve both channels and lets buffers overlap.
module frodo_axi_bursts #(
    parameter int WORD = 4
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                                 run_i,
    input  logic [                          1:0] operation_i,
    input  logic [                          1:0] level_i,
    input  logic                                 salted_i,
    input  logic [32*frodo_axi_pkg::BUFFERS-1:0] addresses_i,
    output logic                                 ended_o,      // All bursts are announced.
    output logic                                 beyond_o,     // The next lies above 4 GiB.

    input  logic taken_i,  // The engine took a word, or gave one.
    input  logic given_i,
    input  logic quiet_i,  // No burst is outstanding.
    input  logic room_i,   // One more may be.

    output logic                  announce_o,  // `valid_o` rises in the next cycle.
    output frodo_axi_pkg::burst_t burst_o,
    output logic                  writing_o,
    output logic [31:0]           address_o,
    output logic                  valid_o,
    input  logic                  ready_i
);
  localparam int SKEW_BITS = $clog2(2 * WORD), BURST_BITS = frodo_axi_pkg::BURST_BITS;
  localparam int BLOCK = SKEW_BITS + BURST_BITS;  // The address bits within a longest burst.
  localparam int COUNT_BITS = BURST_BITS + 2;  // Counts to FIFO_WORDS.
  localparam logic [2:0] FETCH = 0, LOAD = 1, CUT = 2, WAIT = 3, OFFER = 4;

  frodo_axi_pkg::segment_t segment_d, segment_q;
  logic [2:0] state_d, state_q, index_q;
  logic [32:0] address_q;
  logic [31:0] base;
  logic [13:0] left_q;  // The segment's beats still to be announced, less one.
  logic [BURST_BITS-1:0] len_q, longest;
  logic [SKEW_BITS-1:0] skew_q;
  logic [COUNT_BITS-1:0] words, free_q, stored_q;
  logic opens_q, closes_q, writing_q, loads, fits;

  frodo_axi_segments segments (
      .operation_i, .level_i, .salted_i, .index_i(index_q), .segment_o(segment_d)
  );

  always_comb begin
    base = '0;
    for (int i = 0; i < frodo_axi_pkg::BUFFERS; i++)
      if (segment_q.buffer == 3'(i)) base = addresses_i[32*i+:32];
  end

  assign loads = state_q == LOAD && segment_q.valid && (segment_q.write == writing_q || quiet_i);
  assign longest = ~address_q[SKEW_BITS+:BURST_BITS];
  assign fits = left_q <= 14'(longest);
  // A skewed segment has one beat more than it has words: the first if read, the last if written.
  assign words = COUNT_BITS'(len_q) + COUNT_BITS'(skew_q == 0 || !(writing_q ? closes_q : opens_q));
  assign announce_o = run_i && state_q == WAIT && room_i && !address_q[32] &&
      words <= (writing_q ? stored_q : free_q);

  always_comb begin
    case (state_q)
      FETCH: state_d = LOAD;
      LOAD: state_d = loads ? CUT : LOAD;
      CUT: state_d = WAIT;
      WAIT: state_d = announce_o ? OFFER : WAIT;
      default: state_d = !ready_i ? OFFER : closes_q ? FETCH : CUT;
    endcase
    // AXI lets no offer be withdrawn.
    if (!run_i && state_d != OFFER) state_d = FETCH;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      state_q   <= FETCH;
      writing_q <= 1'b0;
    end else begin
      state_q <= state_d;
      if (loads) writing_q <= segment_q.write;
    end
  end

  always_ff @(posedge clk_i) begin
    if (state_q == FETCH) segment_q <= segment_d;
    if (state_q == CUT) begin
      len_q <= fits ? left_q[BURST_BITS-1:0] : longest;
      closes_q <= fits;
    end
    if (loads) begin
      address_q <= 33'(base) + 33'({segment_q.offset, 3'b000});
      left_q <= (14'(segment_q.length) << (3 - SKEW_BITS)) - 14'(base[SKEW_BITS-1:0] == 0);
      skew_q <= base[SKEW_BITS-1:0];
      opens_q <= 1'b1;
    end else if (valid_o && ready_i) begin
      address_q <= {address_q[32:BLOCK] + 1'b1, {BLOCK{1'b0}}};
      left_q <= left_q + ~(14'(len_q));
      opens_q <= 1'b0;
    end
  end

  // Room in the input FIFO, and words in the output FIFO, that no burst has claimed.
  always_ff @(posedge clk_i) begin
    if (!run_i) begin
      index_q  <= '0;
      free_q   <= COUNT_BITS'(frodo_axi_pkg::FIFO_WORDS);
      stored_q <= '0;
    end else begin
      if (loads) index_q <= index_q + 3'd1;
      free_q   <= free_q + COUNT_BITS'(taken_i) - (announce_o && !writing_q ? words : '0);
      stored_q <= stored_q + COUNT_BITS'(given_i) - (announce_o && writing_q ? words : '0);
    end
  end

  always_comb begin
    burst_o.len = len_q;
    burst_o.skew = 3'(skew_q);
    burst_o.lane = address_q[SKEW_BITS+:6];
    burst_o.opens = opens_q;
    burst_o.closes = closes_q;
  end

  assign ended_o = state_q == LOAD && !segment_q.valid;
  assign beyond_o = state_q == WAIT && address_q[32];
  assign writing_o = writing_q;
  assign address_o = address_q[31:0];
  assign valid_o = state_q[2];
endmodule
