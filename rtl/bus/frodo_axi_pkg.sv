// What the blocks of the bus interface share.
package frodo_axi_pkg;
  // No module uses all of these.
  /* verilator lint_off UNUSEDPARAM */
  localparam int BURST_BITS = 4, BURST_BEATS = 1 << BURST_BITS;  // The longest burst.
  localparam int FIFO_WORDS = 2 * BURST_BEATS;
  localparam int OUTSTANDING = 4;  // Bursts that are announced and not yet answered.

  // The buffers in memory, in the order of their address registers.
  localparam logic [2:0] RANDOM = 0, PK = 1, SK = 2, CT = 3, SS = 4;
  localparam int BUFFERS = 5;

  localparam int SEGMENT_BITS = 30, BURST_T_BITS = BURST_BITS + 11;  // Of the types below.
  /* verilator lint_on UNUSEDPARAM */

  // Consecutive bytes of a buffer. Sizes are in units of 8 bytes.
  typedef struct packed {
    logic        valid;
    logic        write;
    logic [2:0]  buffer;
    logic [12:0] offset;
    logic [11:0] length;
  } segment_t;

  // What the data channels must know of a burst.
  typedef struct packed {
    logic [BURST_BITS-1:0] len;     // Its beats less one, as in AXI.
    logic [2:0]            skew;    // The bytes of a word that lie before its segment's address.
    logic [5:0]            lane;    // Its address in words, which picks a wide bus's lanes.
    logic                  opens;   // It is the first of its segment.
    logic                  closes;  // It is the last.
  } burst_t;
endpackage
