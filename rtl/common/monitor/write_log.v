// Opens a write log for `frodosim lockstep`, and counts its cycles. For simulation only.
//
// Instantiate it once, and give `file` and `cycle` to a write_monitor on each memory. The log goes
// to the file named by the plusarg +write_log=FILE; without it nothing is logged. Hold `running`
// high from the operation's first cycle to its last. The log begins with the row `0,start,,`. When
// `running` falls it gets the row `TOTAL,done,,`, so let the clock tick once more before $finish.
//
// A write after that is a fault, and is logged too, until `running` rises again. A testbench that
// goes on to load another operation must first give its monitors a `file` of 0.
// This is Verilog-2001, for any simulator.
module write_log (
    input  wire        clk,
    input  wire        running,
    output wire [31:0] file,     // 0 while nothing is to be logged.
    output reg  [63:0] cycle
);
  localparam [1:0] WAITING = 0, RUNNING = 1, DONE = 2, CLOSED = 3;

  reg [8*1000-1:0] path;
  reg [31:0] opened;
  reg [1:0] state;

  initial begin
    cycle  = 0;
    opened = 0;
    state  = WAITING;
    if ($value$plusargs("write_log=%s", path)) begin
      opened = $fopen({"", path}, "w");  // The "" makes it a string for SystemVerilog.
      if (opened == 0) $display("write_log: cannot write %0s", path);
      else $fwrite(opened, "cycle,memory,address,data\n0,start,,\n");
    end
  end

  wire high = running === 1'b1;
  wire logging = state == RUNNING || state == (high ? WAITING : DONE);
  assign file = logging ? opened : 0;

  always @(posedge clk) begin
    if (logging) cycle <= cycle + 1;
    if (state == WAITING && high) state <= RUNNING;
    if (state == RUNNING && !high) state <= DONE;
    if (state == DONE && high) state <= CLOSED;

    if (file != 0 && state == RUNNING && !high) $fwrite(file, "%0d,done,,\n", cycle);
    // So that a simulation that hangs, and is then aborted, leaves all its writes in the file.
    if (file != 0 && (!high || cycle[9:0] == 0)) $fflush(file);
  end
endmodule
