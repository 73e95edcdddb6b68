// Adds a row to a write log for each word written through one port of a memory. For simulation only.
//
// NAME is the model's name for the memory. Lane i is data[16*i +: 16], and is logged as xxxx unless
// write[i] is high. `file` and `cycle` come from write_log.
module write_monitor #(
    parameter NAME = "memory",
    parameter LANES = 1,
    parameter ADDRESS_BITS = 1
) (
    input wire                    clk,
    input wire [            31:0] file,
    input wire [            63:0] cycle,
    input wire [       LANES-1:0] write,
    input wire [ADDRESS_BITS-1:0] address,
    input wire [    16*LANES-1:0] data
);
  integer lane;

  always @(posedge clk)
    if (file != 0 && |write) begin
      if (&write) $fwrite(file, "%0d,%0s,%0d,%h\n", cycle, NAME, address, data);
      else begin
        $fwrite(file, "%0d,%0s,%0d,", cycle, NAME, address);
        for (lane = LANES - 1; lane >= 0; lane = lane - 1)
          if (write[lane]) $fwrite(file, "%h", data[16*lane+:16]);
          else $fwrite(file, "xxxx");
        $fwrite(file, "\n");
      end
    end
endmodule
