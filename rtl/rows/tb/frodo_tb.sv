// Runs an operation on frodo_accelerator, and checks its results. For simulation only.
//
//   +parameter_set=FrodoKEM-640-AES +operation=encaps +vectors=DIR [+write_log=FILE] [+then=FILE]
//
// DIR/inputs and DIR/outputs hold the standard's byte strings, a byte a line in hex, as
// `frodosim run --dump DIR` writes them. It prints `PASS cycles=N`, or `FAIL` and the reason.
// Each line `SET OPERATION DIR` of +then is a further operation, run with no reset and no log.
//
//   +reset_at=N   Resets the first operation in its cycle N, and starts it again in the next.
//   +short_items  The host moves only the bytes that it needs, and breaks off a read of B.
module frodo_tb #(
    parameter int LANES               = 16,
    parameter int UNROLL              = 1,
    parameter int AES_CORES           = 1,
    parameter int ADDER_STAGES        = 0,
    parameter int MULTIPLIER_BITS     = 16,
    parameter int ROW_GAP_CYCLES      = 0,
    parameter int SMALL_PRODUCT_LANES = 8,
    parameter int SAMPLER_LANES       = LANES,
    parameter int REHASH_PK           = 1,
    parameter int CONTINUOUS          = 0,
    parameter int RESULT_RAM          = 0,
    parameter int OVERLAP_HASHING     = 0
);
  // The watchdog. The slowest design that can be built takes less than half of this.
  localparam int MOST_CYCLES = 10_000_000;

  logic clk = 0, reset = 1, start = 0, busy, done, set_aes, set_salted;
  logic [1:0] operation, set_level;
  logic [3:0] host_item = '0;
  logic host_write = 0, host_read = 0;
  logic [127:0] host_write_data = '0, host_read_data;
  logic logged = 0;  // From the start of the first whole operation until its results are read.
  int n, stride;

  initial forever #1 clk = !clk;

  frodo_accelerator #(
      .LANES(LANES), .UNROLL(UNROLL), .AES_CORES(AES_CORES), .ADDER_STAGES(ADDER_STAGES),
      .MULTIPLIER_BITS(MULTIPLIER_BITS), .ROW_GAP_CYCLES(ROW_GAP_CYCLES),
      .SMALL_PRODUCT_LANES(SMALL_PRODUCT_LANES), .SAMPLER_LANES(SAMPLER_LANES),
      .REHASH_PK(REHASH_PK), .CONTINUOUS(CONTINUOUS), .RESULT_RAM(RESULT_RAM),
      .OVERLAP_HASHING(OVERLAP_HASHING)
  ) dut (.*);

  // ---- The write log ----

  logic [31:0] log_file, file;
  logic [63:0] cycle;

  write_log log (.clk, .running(busy && logged), .file(log_file), .cycle);
  assign file = logged ? log_file : '0;

  // GRAIN lanes share a strobe. OFFSET is where the word lies in the model's layout.
  `define MONITOR(ID, MEMORY, WIDTH, GRAIN, OFFSET) \
    memory_monitor #(.NAME(`"ID`"), .LANES(WIDTH), .STROBES((WIDTH) / (GRAIN))) ID``_monitor ( \
        .clk, .file, .cycle, .strobes(MEMORY.strobes), .offset(OFFSET), .data(MEMORY.data))
  `define BY_ADDRESS(ID, MEMORY, WIDTH, GRAIN) \
    `MONITOR(ID, MEMORY, WIDTH, GRAIN, (WIDTH) * int'(MEMORY.write_address))
  `define BY_ROW(MEMORY, STRIDE) \
    (STRIDE * int'(MEMORY.write_place.row) + LANES * int'(MEMORY.write_place.word))

  localparam int GRAIN = SAMPLER_LANES % 8 == 0 ? 8 : SAMPLER_LANES & -SAMPLER_LANES;

  // The ciphertext memory keeps each row of C after that of B'. The model has C after all of B'.
  int ciphertext_offset;
  assign ciphertext_offset = LANES * int'(dut.ciphertext.write_place.word) < frodo_pkg::MAX_N ?
      `BY_ROW(dut.ciphertext, n) :
      8 * (n + int'(dut.ciphertext.write_place.row)) - int'(dut.ciphertext.write_place.lane);

  `MONITOR(s, dut.s, LANES, GRAIN, `BY_ROW(dut.s, stride));
  `MONITOR(secret_key, dut.secret_key, LANES, GRAIN, `BY_ROW(dut.secret_key, n));
  `MONITOR(ciphertext, dut.ciphertext, LANES, 8, ciphertext_offset);
  `BY_ADDRESS(public_key, dut.public_key, LANES, 8);
  `BY_ADDRESS(e, dut.e, LANES, GRAIN);
  `BY_ADDRESS(e_double_prime, dut.e_double_prime, 8, GRAIN);
  `BY_ADDRESS(result0, dut.result0, LANES, GRAIN);
  `BY_ADDRESS(b_prime, dut.g_b_prime.b_prime, LANES, OVERLAP_HASHING != 0 ? GRAIN : LANES);
  if (RESULT_RAM == frodo_pkg::TWO_SINGLE_PORT) begin : g_two_results
    `BY_ADDRESS(result1, dut.g_two_results.result1, LANES, 8);
  end
  for (genvar i = 0; i < 2; i++) begin : g_buffer
    write_monitor #(
        .NAME(i == 0 ? "row_buffer0" : "row_buffer1"), .LANES(LANES), .ADDRESS_BITS(32)
    ) monitor (
        .clk, .file, .cycle, .write({LANES{dut.row_store.g_buffer[i].ram.write}}),
        .address(32'(dut.row_store.g_buffer[i].ram.address)),
        .data(dut.row_store.g_buffer[i].ram.write_data)
    );
  end

  // The results that lie in registers.
  `define RESULT(ID, WIDTH, IS_RESULT) \
    write_monitor #(.NAME(`"ID`"), .LANES(WIDTH)) ID``_monitor ( \
        .clk, .file, .cycle, .write({WIDTH{done && IS_RESULT}}), .address(1'b0), \
        .data(dut.registers.ID))

  `RESULT(seed_a, 8, operation == frodo_pkg::KEYGEN);
  `RESULT(pkh, 16, operation == frodo_pkg::KEYGEN);
  `RESULT(ss, 16, operation != frodo_pkg::KEYGEN);

  // ---- The host ----

  string vectors, path;
  logic [7:0] bytes[$];  // What is left of the byte string that is being written or checked.
  bit short_items;
  int cycles, position, secret_bytes, salt_bytes, packed_bytes;

  function automatic void fail(input string reason);
    $display("FAIL %s", reason);
    $fatal(1, "the testbench failed");
  endfunction

  function automatic void close();
    if (bytes.size() != 0) fail($sformatf("%s is too long for this parameter set", path));
  endfunction

  function automatic void open(input string name);
    int descriptor;
    logic [7:0] value;
    close();
    path = $sformatf("%s/%s.hex", vectors, name);
    position = 0;
    descriptor = $fopen(path, "r");
    if (descriptor == 0) fail($sformatf("cannot read %s", path));
    while ($fscanf(descriptor, "%h", value) == 1) bytes.push_back(value);
    $fclose(descriptor);
  endfunction

  function automatic logic [7:0] next_byte();
    if (bytes.size() == 0) fail($sformatf("%s is too short for this parameter set", path));
    position++;
    return bytes.pop_front();
  endfunction

  function automatic void skip(input int length);
    repeat (length) bytes.delete(0);
    position += length;
  endfunction

  // Writes the next `length` bytes to an item, or reads the item and checks it against them.
  task automatic transfer(input logic write, input logic [3:0] item, input int length);
    int each = item < frodo_pkg::ITEM_B || item == frodo_pkg::ITEM_S_TRANSPOSED ? 16 : packed_bytes;
    int transfers = item < frodo_pkg::ITEM_B && !short_items ? 4 : (length + each - 1) / each;
    logic [127:0] data;

    for (int t = 0; t < transfers; t++) begin
      int count = length - t * each < each ? length - t * each : each;
      data = '1;
      for (int i = 0; i < count; i++) data[8*i+:8] = next_byte();
      {host_item, host_write, host_read} = {item, write, !write};
      host_write_data = write ? data : '0;
      @(negedge clk);
      for (int i = 0; i < count; i++) begin
        if (!write && host_read_data[8*i+:8] !== data[8*i+:8]) begin
          fail($sformatf("byte %0d of %s is %h, but the RTL gave %h", position - count + i, path,
                         data[8*i+:8], host_read_data[8*i+:8]));
        end
      end
    end
    {host_write, host_read} = '0;
  endtask

  localparam logic WRITE = 1, CHECK = 0;

  task automatic public_key(input logic write);
    transfer(write, frodo_pkg::ITEM_SEED_A, 16);
    transfer(write, frodo_pkg::ITEM_B, n * packed_bytes);
  endtask

  // The host gave s, and the salt, and so cannot read them back.
  task automatic secret_key(input logic write);
    if (write) transfer(write, frodo_pkg::ITEM_S, secret_bytes);
    else skip(secret_bytes);
    public_key(write);
    transfer(write, frodo_pkg::ITEM_S_TRANSPOSED, n * 16);
    transfer(write, frodo_pkg::ITEM_PKH, secret_bytes);
  endtask

  task automatic ciphertext(input logic write);
    transfer(write, frodo_pkg::ITEM_B_PRIME, n * packed_bytes);
    transfer(write, frodo_pkg::ITEM_C, 8 * packed_bytes);
    if (write) transfer(write, frodo_pkg::ITEM_SALT, salt_bytes);
    else skip(salt_bytes);
  endtask

  function automatic void choose(input string set, input string name);
    string known;
    if (name == "keygen") operation = frodo_pkg::KEYGEN;
    else if (name == "encaps") operation = frodo_pkg::ENCAPS;
    else if (name == "decaps") operation = frodo_pkg::DECAPS;
    else fail($sformatf("unknown operation %s: use keygen, encaps or decaps", name));

    n = 0;
    for (int i = 0; i < 12; i++) begin
      known = $sformatf("FrodoKEM-%0d-", frodo_pkg::n_of(i[3:2]));
      if (i[1]) known = {known, "AES"};
      else known = {known, "SHAKE"};
      if (!i[0]) known = {"e", known};
      if (known == set) begin
        {set_level, set_aes, set_salted} = i[3:0];
        n = int'(frodo_pkg::n_of(set_level));
      end
    end
    if (n == 0) fail($sformatf("unknown parameter set %s: name it like FrodoKEM-640-AES", set));

    stride = LANES * frodo_pkg::ceil_div(n, LANES);
    secret_bytes = int'(frodo_pkg::secret_bytes(set_level));
    salt_bytes = set_salted ? 2 * secret_bytes : 0;
    packed_bytes = set_level == frodo_pkg::N640 ? 15 : 16;
  endfunction

  task automatic write_inputs();
    if (short_items) begin
      {host_item, host_read} = {frodo_pkg::ITEM_B, 1'b1};
      repeat (3) @(negedge clk);
    end
    if (operation == frodo_pkg::KEYGEN) begin
      open("inputs/randomness");
      transfer(WRITE, frodo_pkg::ITEM_S, secret_bytes);
      transfer(WRITE, frodo_pkg::ITEM_SEED_SE, set_salted ? 2 * secret_bytes : secret_bytes);
      transfer(WRITE, frodo_pkg::ITEM_Z, 16);
    end else if (operation == frodo_pkg::ENCAPS) begin
      open("inputs/pk");
      public_key(WRITE);
      open("inputs/randomness");
      transfer(WRITE, frodo_pkg::ITEM_U, secret_bytes);
      transfer(WRITE, frodo_pkg::ITEM_SALT, salt_bytes);
    end else begin
      open("inputs/sk");
      secret_key(WRITE);
      open("inputs/ct");
      ciphertext(WRITE);
    end
    close();
  endtask

  task automatic check_outputs();
    if (operation == frodo_pkg::KEYGEN) begin
      open("outputs/pk");
      public_key(CHECK);
      open("outputs/sk");
      secret_key(CHECK);
    end else begin
      if (operation == frodo_pkg::ENCAPS) begin
        open("outputs/ct");
        ciphertext(CHECK);
      end
      open("outputs/ss");
      transfer(CHECK, frodo_pkg::ITEM_SS, secret_bytes);
    end
    close();
  endtask

  task automatic interrupt(input int at);
    start = 1;
    @(negedge clk) start = 0;
    repeat (at) @(negedge clk);
    if (busy !== 1'b1) fail($sformatf("the operation is over before cycle %0d", at));
    reset = 1;
    @(negedge clk) reset = 0;
  endtask

  task automatic run();
    start = 1;
    @(negedge clk) start = 0;
    for (cycles = 1; done !== 1'b1; cycles++) begin
      if (cycles == MOST_CYCLES) fail($sformatf("not done after %0d cycles", cycles));
      @(negedge clk);
    end
    repeat (3) @(negedge clk);  // The log ends before any check can fail.
  endtask

  initial begin
    string set, name, list;
    int further, fields, reset_at;
    bit first;

    if (!$value$plusargs("parameter_set=%s", set)) fail("give +parameter_set=NAME");
    if (!$value$plusargs("operation=%s", name)) fail("give +operation=NAME");
    if (!$value$plusargs("vectors=%s", vectors)) fail("give +vectors=DIR");
    further = 0;
    if ($value$plusargs("then=%s", list)) begin
      further = $fopen(list, "r");
      if (further == 0) fail($sformatf("cannot read %s", list));
    end

    short_items = $test$plusargs("short_items") != 0;
    first = 1;

    @(posedge clk);
    @(negedge clk) reset = 0;
    do begin
      choose(set, name);
      @(negedge clk);
      write_inputs();
      if (first && $value$plusargs("reset_at=%d", reset_at)) interrupt(reset_at);
      logged = first;
      run();
      check_outputs();
      {first, logged} = '0;
      $display("PASS cycles=%0d", cycles);
      fields = 0;
      if (further != 0) fields = $fscanf(further, "%s %s %s", set, name, vectors);
    end while (fields == 3);
    if (fields > 0) fail($sformatf("each line of %s must be SET OPERATION DIR", list));
    $finish;
  end
endmodule
