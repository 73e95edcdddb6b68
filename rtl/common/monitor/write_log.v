// Opens a write log for `frodosim lockstep`, and counts its cycles. For simulation only.
//
// Instantiate it once, and give `file` and `cycle` to a write_monitor on each memory. The log goes
// to the file named by the plusarg +write_log=FILE; without it nothing is logged. Hold `running`
// high from the operation's first cycle to its last. The log begins with the row `0,start,,`. When
// `running` falls, the row `TOTAL,done,,` ends it, so let the clock tick once more before $finish.
// This is Verilog-2001, for any simulator.
module write_log (
    input  wire        clk,
    input  wire        running,
    output wire [31:0] file,     // 0 while nothing is to be logged.
    output reg  [63:0] cycle
);
  reg [8*1000-1:0] path;
  reg [31:0] opened;
  reg ended;

  initial begin
    cycle  = 0;
    opened = 0;
    ended  = 0;
    if ($value$plusargs("write_log=%s", path)) begin
      opened = $fopen(path, "w");
      if (opened == 0) $display("write_log: cannot write %0s", path);
      else $fwrite(opened, "cycle,memory,address,data\n0,start,,\n");
    end
  end

  assign file = running === 1'b1 && !ended ? opened : 0;

  always @(posedge clk)
    if (!ended) begin
      if (running) begin
        cycle <= cycle + 1;
        // So that a simulation that hangs, and is then aborted, leaves all its writes in the file.
        if (opened != 0 && cycle[9:0] == 0) $fflush(opened);
      end else if (cycle != 0) begin
        ended <= 1;
        if (opened != 0) begin
          $fwrite(opened, "%0d,done,,\n", cycle);
          $fflush(opened);
        end
      end
    end
endmodule
