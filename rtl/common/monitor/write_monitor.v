// Logs each word that is written through one port of a memory. For simulation only.
//
// NAME is the model's name for the memory, or for a result in a register. Lane i is
// data[16*i +: 16]. It is logged as xxxx if write[i] is low, and as ???? if write[i] is X or Z, or
// writes an X or a Z. `file` and `cycle` come from write_log.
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

  // A value equals itself only if it has no X or Z.
  always @(posedge clk)
    if (file != 0 && |write !== 1'b0) begin
      if (&write === 1'b1 && (data == data) === 1'b1)
        $fwrite(file, "%0d,%0s,%0d,%h\n", cycle, NAME, address, data);
      else begin
        $fwrite(file, "%0d,%0s,%0d,", cycle, NAME, address);
        for (lane = LANES - 1; lane >= 0; lane = lane - 1)
          if (write[lane] === 1'b0) $fwrite(file, "xxxx");
          else if ((write[lane] && data[16*lane+:16] == data[16*lane+:16]) === 1'b1)
            $fwrite(file, "%h", data[16*lane+:16]);
          else $fwrite(file, "????");
        $fwrite(file, "\n");
      end
    end
endmodule
