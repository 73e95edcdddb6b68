// Two buffers for a row of A each: the distributor fills one while the matrix unit reads the other.
module row_store #(
    parameter int LANES      = 16,
    parameter int CONTINUOUS = 0
) (
    input  logic                clk,
    input  logic                reset,
    input  logic [        10:0] n,
    // The side that fills.
    output logic                buffer_free,
    output logic [         7:0] count,        // The elements in this word,
    output logic [         7:0] next_count,   // and in the one after.
    output logic                ends_row,
    input  logic                write,
    input  logic [16*LANES-1:0] word,
    output logic                handed_over,  // The row can be read from the next cycle.
    output logic                done,         // And it is the last.
    // The side that reads.
    output logic                row_ready,
    input  logic                read,
    input  logic [         7:0] read_word,
    output logic [16*LANES-1:0] read_data,
    input  logic                release_row
);
  localparam int DEPTH = frodo_pkg::ceil_div(frodo_pkg::MAX_N, LANES), ADDRESS_BITS = $clog2(DEPTH);
  // The latency of DLS26's handshake with the multiplier. A continuous distributor has none.
  localparam int HAND_OVER_CYCLES = CONTINUOUS != 0 ? 0 : 3;

  logic [1:0] full;
  logic filling, handing, reading, was_read, next_ends_row, last_row;
  logic [10:0] row, column, left_after_next;
  logic [ADDRESS_BITS-1:0] write_word;
  logic [16*LANES-1:0] padded;
  logic [1:0][16*LANES-1:0] words;

  // The counts steer the distributor's stalls, so they are worked out a word ahead. A row has at
  // least five words, so its first two are whole.
  assign left_after_next = n - 11'(2 * LANES) - column;

  always_ff @(posedge clk) begin
    if (reset || (write && ends_row)) begin
      column <= '0;
      write_word <= '0;
      count <= 8'(LANES);
      next_count <= 8'(LANES);
      ends_row <= 1'b0;
      next_ends_row <= 1'b0;
    end else if (write) begin
      column <= column + 11'(LANES);
      write_word <= write_word + 1'b1;
      count <= next_count;
      next_count <=
          next_ends_row || left_after_next > 11'(LANES) ? 8'(LANES) : left_after_next[7:0];
      ends_row <= next_ends_row;
      next_ends_row <= left_after_next <= 11'(LANES);
    end
    if (reset || done) row <= '0;
    else if (handed_over) row <= row + 1'b1;
  end

  // Only a row's last word can be short, and its other lanes are zero.
  for (genvar i = 0; i < LANES / 8; i++) begin : g_pad
    assign padded[128*i+:128] = 8'(8 * i) < count ? word[128*i+:128] : '0;
  end

  delay #(.WIDTH(2), .CYCLES(HAND_OVER_CYCLES)) hand_over (
      .clk, .reset, .in({write && ends_row, filling}), .out({handed_over, handing})
  );
  always_ff @(posedge clk) last_row <= row == n - 11'd1;  // Long before that row's end.
  assign done = handed_over && last_row;

  wire unused = ^read_word;
  assign buffer_free = !full[filling];
  assign row_ready = full[reading];
  assign read_data = was_read ? words[1] : words[0];

  always_ff @(posedge clk) begin
    if (write && ends_row) filling <= !filling;
    if (release_row) reading <= !reading;
    full <= (full | 2'(handed_over) << handing) & ~(2'(release_row) << reading);
    if (reset) {full, filling, reading} <= '0;
    was_read <= reading;
  end

  for (genvar i = 0; i < 2; i++) begin : g_buffer
    logic writing;
    logic [ADDRESS_BITS-1:0] address;
    assign writing = write && filling == 1'(i);
    assign address = writing ? write_word : ADDRESS_BITS'(read_word);

    frodo_ram_single_port #(.WIDTH(16 * LANES), .DEPTH(DEPTH)) ram (
        .clk, .read(read && reading == 1'(i)), .write(writing), .address,
        .write_data(padded), .read_data(words[i])
    );
  end
endmodule
