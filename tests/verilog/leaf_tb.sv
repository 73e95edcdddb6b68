// Holds the leaf modules of rtl/ against known vectors, and writes a small write log.
module leaf_tb;
  logic clk = 0;
  initial forever #1 clk = ~clk;

  // The standards print byte 0 first, and the modules have it in the low bits.
  function automatic logic [127:0] bytes(input logic [127:0] printed);
    for (int i = 0; i < 16; i++) bytes[8*i+:8] = printed[8*(15-i)+:8];
  endfunction

  task automatic check(input string what, input logic [127:0] got, input logic [127:0] expected);
    if (got !== expected) $fatal(1, "FAIL %s: %h, not %h", what, got, expected);
  endtask

  // SHAKE128 of the empty message is one permutation of its padding.
  for (genvar unroll = 1; unroll <= 3; unroll++) begin : g_keccak
    logic [4:0] step = 0;
    logic [1599:0] state = 1600'h1f | 1600'h80 << 8 * 167, next;
    frodo_keccak_rounds #(.UNROLL(unroll)) rounds (.step, .state_in(state), .state_out(next));
    always @(posedge clk)
      if (step < 5'(24 / unroll)) begin
        state <= next;
        step  <= step + 1;
      end else check("SHAKE128", state[127:0], bytes(128'h7f9c2ba4e88f827d616045507605853e));
  end

  logic expand = 0, advance = 1;
  logic [127:0] key, plaintext, ciphertext;
  logic [1407:0] round_keys;
  frodo_aes_key_schedule schedule (.*);
  frodo_aes_pipeline core (.*);

  logic running = 0, read = 0;
  logic [1:0] write = 0, address = 0;
  logic [31:0] data = 0, single, dual, true_a, true_b, file;
  logic [63:0] cycle;
  frodo_ram_single_port #(32, 4, 2) single_port (clk, read, write, address, data, single);
  frodo_ram_dual_port #(32, 4, 2) dual_port (clk, read, address, dual, write, address, data);
  frodo_ram_true_dual_port #(32, 4, 2) true_dual_port (
      clk, read, write, address, data, true_a, read && write == 0, 2'b0, address, 32'b0, true_b
  );
  write_log log (.*);
  write_monitor #(.NAME("s"), .LANES(2), .ADDRESS_BITS(2)) monitor (.*);

  initial begin
    // SP 800-38A, F.1.1: two blocks back to back, the first as early as the key schedule allows.
    @(negedge clk) {expand, key} = {1'b1, bytes(128'h2b7e151628aed2a6abf7158809cf4f3c)};
    @(negedge clk) {expand, plaintext} = {1'b0, bytes(128'h6bc1bee22e409f96e93d7e117393172a)};
    @(negedge clk) plaintext = bytes(128'hae2d8a571e03ac9c9eb76fac45af8e51);
    repeat (9) @(negedge clk);
    advance = 0;
    repeat (2) begin
      check("first block", ciphertext, bytes(128'h3ad77bb40d7a3660a89ecaf32466ef97));
      @(negedge clk);
    end
    advance = 1;
    @(negedge clk) check("second block", ciphertext, bytes(128'hf5d3d58503b9699de785895a96fdbaaf));

    @(negedge clk) {running, write, address, data} = {1'b1, 2'b11, 2'd3, 32'h0123_4567};
    @(negedge clk) {read, write, data} = {1'b1, 2'b01, 32'hffff_89ab};
    @(negedge clk) check("read while writing", 128'(dual), 128'h0123_4567);
    write = 0;
    @(negedge clk) {running, read, address} = '0;
    repeat (20) @(negedge clk);
    check("one lane written", {single, dual, true_a, true_b}, {4{32'h0123_89ab}});
    $display("PASS");
    $finish;
  end
endmodule
