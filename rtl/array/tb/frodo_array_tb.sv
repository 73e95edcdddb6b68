// Runs an operation on frodo_array, and checks every byte of its results. For simulation only.
//
//   +parameter_set=FrodoKEM-640-AES +operation=encaps +vectors=DIR [+write_log=FILE] [+then=FILE]
//
// DIR/inputs and DIR/outputs hold the standard's byte strings, a byte a line in hex, as
// `frodosim run --dump DIR` writes them. It prints `PASS cycles=N`, or `FAIL` and the reason.
// Each line `SET OPERATION DIR` of +then is a further operation, run with no reset and no log.
//
//   +stalls=SEED   Both streams stall at random, for a cycle or for many.
//   +reset_at=N    Each operation is first cut short by a reset in its cycle N.
//   +refused       The key must be refused, and nothing may come out.
//   +control       Also prints a digest of every address and enable, cycle by cycle.
module frodo_array_tb #(
    parameter int WORD       = 4,
    parameter int CORES      = 1,
    parameter int AES_CORES  = 1,
    parameter int SHAKE_ROWS = 1,
    parameter int DSP_LANES  = 0,
    parameter int MAX_N      = 1344
);
  localparam int BYTES = 2 * WORD;
  // The watchdog. The slowest design takes less than a third of this.
  localparam int MOST_CYCLES = 8_000_000;

  logic clk_i = 0, rst_i = 1, start_i = 0, aes_i, salted_i, supported_o, busy_o, done_o, refused_o;
  logic in_valid_i, in_ready_o, out_valid_o, out_ready_i;
  logic [1:0] operation_i, level_i;
  logic [16*WORD-1:0] in_data_i, out_data_o;
  logic logging = 0;
  int taken, given;  // Bytes of each stream.

  initial forever #1 clk_i = !clk_i;

  frodo_array #(
      .WORD(WORD), .CORES(CORES), .AES_CORES(AES_CORES), .SHAKE_ROWS(SHAKE_ROWS),
      .DSP_LANES(DSP_LANES), .MAX_N(MAX_N)
  ) dut (.*);

  // ---- The write log ----

  logic [31:0] file;
  logic [63:0] cycle;
  logic [128*WORD-1:0] entries;
  logic [8*WORD-1:0] entry_strobes;

  function automatic logic [15:0] value_of(input logic [5:0] entry);
    logic [15:0] low, high;
    low  = entry[2] ? -16'(entry[1:0]) : 16'(entry[1:0]);
    high = entry[5] ? -16'(entry[4:3]) : 16'(entry[4:3]);
    return DSP_LANES != 0 ? {{10{entry[5]}}, entry} : low + 16'd5 * high;
  endfunction

  always_comb begin
    entries = '0;
    entry_strobes = '0;
    if (dut.s.ram.write !== '0)
      for (int i = 0; i < 8 * WORD; i++) begin
        entry_strobes[i]  = dut.s.ram.write[i/WORD];
        entries[16*i+:16] = value_of(dut.s.ram.write_data[6*i+:6]);
      end
  end

  write_log log (.clk(clk_i), .running(logging && busy_o), .file, .cycle);

  // A wipe writes too, but belongs to no operation.
  `define MONITOR(ID, WIDTH, WRITE, ADDRESS, DATA) \
    write_monitor #(.NAME(`"ID`"), .LANES(WIDTH), .ADDRESS_BITS(32)) ID``_monitor ( \
        .clk(clk_i), .file, .cycle, .write(logging ? WRITE : '0), .address(32'(ADDRESS)), .data(DATA))

  `MONITOR(sums, 8 * WORD, dut.sums.ram.write, dut.sums.ram.write_address, dut.sums.ram.write_data);
  `MONITOR(s, 8 * WORD, entry_strobes, dut.s.ram.write_address, entries);
  `MONITOR(strings, WORD, {WORD{dut.mover.strings.write}}, dut.mover.strings.write_address,
           dut.mover.strings.write_data);
  `MONITOR(output, WORD, {WORD{out_valid_o && out_ready_i}}, given / BYTES, out_data_o);

  // ---- What an observer of the control could see ----

  logic [63:0] control;

  function automatic logic [63:0] mixed(input logic [63:0] digest, input logic [63:0] value);
    return ({digest[40:0], digest[63:41]} ^ value) * 64'h9e37_79b9_7f4a_7c15;
  endfunction

  `define PORT(ENABLES, ADDRESS) (ENABLES == 0 ? 64'd0 : {32'(ENABLES), 32'(ADDRESS)})

  always @(posedge clk_i) begin
    logic [63:0] digest;
    digest = mixed(control, `PORT(dut.sums.ram.write, dut.sums.ram.write_address));
    digest = mixed(digest, `PORT(dut.sums.ram.read, dut.sums.ram.read_address));
    digest = mixed(digest, `PORT(dut.s.ram.write, dut.s.ram.write_address));
    digest = mixed(digest, `PORT(dut.s.ram.read, dut.s.ram.read_address));
    digest = mixed(digest, `PORT(dut.mover.strings.write, dut.mover.strings.write_address));
    digest = mixed(digest, `PORT(dut.mover.strings.read, dut.mover.strings.read_address));
    digest = mixed(digest, 64'({
      in_ready_o, out_valid_o, dut.mover.leaves, dut.load2, dut.generator.absorb,
      dut.generator.g_row[0].seed, dut.generator.g_row[0].permute, dut.generator.g_row[0].load
    }));
    control <= start_i ? '0 : digest;
  end

  // ---- The streams ----

  logic [7:0] inputs[$], outputs[$];
  string output_names[$];  // For each byte: the file and the place that it should equal.
  int output_places[$];
  string wrong = "";  // The first byte that differed. It is told once the log is whole.
  int stall_seed = 0, in_pause, out_pause;
  logic [63:0] chance;
  logic offered;
  logic [16*WORD-1:0] offer;

  function automatic void fail(input string reason);
    $display("FAIL %s", reason);
    $fatal(1, "the testbench failed");
  endfunction

  // Mostly none; often a few cycles; now and then longer than a permutation.
  function automatic int pause(input logic [13:0] draw);
    if (stall_seed == 0 || draw[1:0] != 0) return 0;
    return draw[7:2] == 0 ? int'(draw[13:8]) : int'(draw[9:8]) + 1;
  endfunction

  always @(posedge clk_i) begin
    int next;
    logic ready;
    next = start_i || rst_i ? 0 : taken + (in_valid_i && in_ready_o ? BYTES : 0);
    ready = in_pause == 0 && next < inputs.size();
    taken <= next;
    chance <= rst_i ? 64'(stall_seed) : mixed(chance, 64'd1);

    // A word that is offered stays until it is taken.
    if (start_i || rst_i || !in_valid_i || in_ready_o) begin
      in_pause <= rst_i ? 0 : in_pause != 0 ? in_pause - 1 : pause(chance[63:50]);
      in_valid_i <= ready;
      for (int i = 0; i < BYTES; i++) in_data_i[8*i+:8] <= ready ? inputs[next+i] : chance[15:8];
    end

    out_pause <= rst_i ? 0 : out_pause != 0 ? out_pause - 1 : pause(chance[49:36]);
    out_ready_i <= out_pause == 0;
    offered <= out_valid_o && !out_ready_i && !rst_i;
    offer <= out_data_o;
    if (start_i || rst_i) begin
      given <= 0;
    end else begin
      if (offered && (out_valid_o !== 1'b1 || out_data_o !== offer))
        fail("the output changed before it was taken");
      if (out_valid_o && out_ready_i) begin
        given <= given + BYTES;
        if (given >= outputs.size()) fail($sformatf("the RTL gave more than %0d bytes", given));
        else if (wrong == "")
          for (int i = BYTES - 1; i >= 0; i--)
            if (out_data_o[8*i+:8] !== outputs[given+i])
              wrong = $sformatf("byte %0d of %s is %h, but the RTL gave %h", output_places[given+i],
                                output_names[given+i], outputs[given+i], out_data_o[8*i+:8]);
      end
    end
  end

  // ---- The host ----

  string vectors;
  int n, secret_bytes, salt_bytes, pk_bytes, sk_bytes, ct_bytes, cycles;

  // Puts `length` bytes from `first` of a file, which has `size` in all, at the end of its stream.
  function automatic void enqueue(input string name, input int size, input int first,
                                  input int length);
    string path;
    int descriptor, count;
    logic [7:0] value;
    path = $sformatf("%s/%s.hex", vectors, name);
    descriptor = $fopen(path, "r");
    if (descriptor == 0) fail($sformatf("cannot read %s", path));
    for (count = 0; $fscanf(descriptor, "%h", value) == 1; count++) begin
      if (count >= first && count < first + length) begin
        if (name.substr(0, 5) == "inputs") begin
          inputs.push_back(value);
        end else begin
          outputs.push_back(value);
          output_names.push_back(path);
          output_places.push_back(count);
        end
      end
    end
    $fclose(descriptor);
    if (count < size) fail($sformatf("%s is too short for this parameter set", path));
    if (count > size) fail($sformatf("%s is too long for this parameter set", path));
  endfunction

  function automatic void whole(input string name, input int size);
    enqueue(name, size, 0, size);
  endfunction

  function automatic void choose(input string set, input string name);
    string known;
    if (name == "keygen") operation_i = frodo_array_pkg::KEYGEN;
    else if (name == "encaps") operation_i = frodo_array_pkg::ENCAPS;
    else if (name == "decaps") operation_i = frodo_array_pkg::DECAPS;
    else fail($sformatf("unknown operation %s: use keygen, encaps or decaps", name));

    n = 0;
    for (int i = 0; i < 12; i++) begin
      known = $sformatf("FrodoKEM-%0d-", frodo_array_pkg::n_of(i[3:2]));
      if (i[1]) known = {known, "AES"};
      else known = {known, "SHAKE"};
      if (!i[0]) known = {"e", known};
      if (known == set) begin
        {level_i, aes_i, salted_i} = i[3:0];
        n = int'(frodo_array_pkg::n_of(level_i));
      end
    end
    if (n == 0) fail($sformatf("unknown parameter set %s: name it like FrodoKEM-640-AES", set));

    secret_bytes = 16 + 8 * int'(level_i);
    salt_bytes = salted_i ? 2 * secret_bytes : 0;
    pk_bytes = 16 + n * (n == 640 ? 15 : 16);
    sk_bytes = 2 * secret_bytes + pk_bytes + 16 * n;
    ct_bytes = (n + 8) * (n == 640 ? 15 : 16) + salt_bytes;
  endfunction

  function automatic void fill_streams();
    int s_transposed;  // Where it starts in sk.
    s_transposed = secret_bytes + pk_bytes;
    inputs.delete();
    outputs.delete();
    output_names.delete();
    output_places.delete();
    if (operation_i == frodo_array_pkg::KEYGEN) begin
      whole("inputs/randomness", secret_bytes * (salted_i ? 3 : 2) + 16);
      enqueue("outputs/sk", sk_bytes, s_transposed, 16 * n);
      enqueue("outputs/sk", sk_bytes, 0, s_transposed);
      whole("outputs/pk", pk_bytes);
      enqueue("outputs/sk", sk_bytes, sk_bytes - secret_bytes, secret_bytes);
    end else if (operation_i == frodo_array_pkg::ENCAPS) begin
      whole("inputs/pk", pk_bytes);
      whole("inputs/randomness", secret_bytes + salt_bytes);
      whole("outputs/ct", ct_bytes);
      whole("outputs/ss", secret_bytes);
    end else begin
      whole("inputs/ct", ct_bytes);
      enqueue("inputs/sk", sk_bytes, 0, secret_bytes);
      enqueue("inputs/sk", sk_bytes, s_transposed, 16 * n + secret_bytes);
      enqueue("inputs/sk", sk_bytes, secret_bytes, pk_bytes);
      if (!$test$plusargs("refused")) whole("outputs/ss", secret_bytes);
    end
  endfunction

  task automatic reset();
    rst_i = 1;
    @(negedge clk_i) rst_i = 0;
    for (cycles = 0; busy_o !== 1'b0; cycles++) begin
      if (cycles == 10_000) fail("the wipe after a reset does not end");
      @(negedge clk_i);
    end
  endtask

  task automatic start();
    @(negedge clk_i);
    if (!supported_o) fail("this design leaves out that parameter set");
    start_i = 1;
    @(negedge clk_i) start_i = 0;
  endtask

  task automatic run();
    logging = 1;
    start();
    for (cycles = 1; done_o !== 1'b1; cycles++) begin
      if (cycles == MOST_CYCLES) fail($sformatf("not done after %0d cycles", cycles));
      @(negedge clk_i);
    end
    repeat (3) @(negedge clk_i);  // The log ends before any check can fail.
    logging = 0;
    if (wrong != "") fail(wrong);
    if (taken != inputs.size())
      fail($sformatf("the RTL took %0d bytes of %0d", taken, inputs.size()));
    if (given != outputs.size())
      fail($sformatf("the RTL gave %0d bytes of %0d", given, outputs.size()));
    if (refused_o && !$test$plusargs("refused")) fail("the key was refused");
    if (!refused_o && $test$plusargs("refused")) fail("the key was not refused");
  endtask

  initial begin
    string set, name, list;
    int further, fields, reset_at;

    if (!$value$plusargs("parameter_set=%s", set)) fail("give +parameter_set=NAME");
    if (!$value$plusargs("operation=%s", name)) fail("give +operation=NAME");
    if (!$value$plusargs("vectors=%s", vectors)) fail("give +vectors=DIR");
    if (!$value$plusargs("stalls=%d", stall_seed)) stall_seed = 0;
    further = 0;
    if ($value$plusargs("then=%s", list)) begin
      further = $fopen(list, "r");
      if (further == 0) fail($sformatf("cannot read %s", list));
    end

    @(negedge clk_i);
    reset();
    do begin
      choose(set, name);
      fill_streams();
      if ($value$plusargs("reset_at=%d", reset_at)) begin
        start();
        repeat (reset_at) @(negedge clk_i);
        reset();
      end
      run();
      if ($test$plusargs("control")) $display("control=%h", control);
      $display("PASS cycles=%0d", cycles);
      fields = 0;
      if (further != 0) fields = $fscanf(further, "%s %s %s", set, name, vectors);
    end while (fields == 3);
    if (fields > 0) fail($sformatf("each line of %s must be SET OPERATION DIR", list));
    $finish;
  end
endmodule
