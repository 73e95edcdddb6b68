// Runs an operation on frodo_axi as a driver would, and checks all of memory. For simulation only.
//
//   +parameter_set=FrodoKEM-640-AES +operation=encaps +vectors=DIR
//
// DIR is as for frodo_array_tb. It prints `PASS cycles=N transfer_cycles=N`, or `FAIL` and why.
// The memory never waits: it takes every address and beat at once, and its latencies overlap.
//
//   +latency=N   The cycles that it adds before a read's first beat, and before a write's response.
//   +offset=N    Each buffer starts N bytes into a page.
module frodo_axi_tb #(
    parameter int WORD       = 4,
    parameter int CORES      = 1,
    parameter int AES_CORES  = 1,
    parameter int SHAKE_ROWS = 1,
    parameter int DSP_LANES  = 0,
    parameter int MAX_N      = 1344,
    parameter int SETS       = 4095,
    parameter int DATA_BITS  = 64
);
  localparam int BYTES = DATA_BITS / 8, BUFFER_BYTES = 1 << 16, MOST_CYCLES = 8_000_000;
  localparam int MEMORY_BYTES = frodo_axi_pkg::BUFFERS * BUFFER_BYTES;

  logic aclk = 0, aresetn = 0, irq;
  logic [11:0] s_axil_awaddr = 0, s_axil_araddr = 0;
  logic [31:0] s_axil_wdata = 0, s_axil_rdata;
  logic [3:0] s_axil_wstrb = '1, m_axi_awcache, m_axi_arcache;
  logic [2:0] s_axil_awprot = 0, s_axil_arprot = 0;
  logic [1:0] s_axil_bresp, s_axil_rresp;
  logic s_axil_awvalid = 0, s_axil_wvalid = 0, s_axil_arvalid = 0;
  logic s_axil_bready = 1, s_axil_rready = 1;
  logic s_axil_awready, s_axil_wready, s_axil_arready, s_axil_bvalid, s_axil_rvalid;

  logic [DATA_BITS-1:0] m_axi_wdata, m_axi_rdata;
  logic [BYTES-1:0] m_axi_wstrb;
  logic [31:0] m_axi_awaddr, m_axi_araddr;
  logic [7:0] m_axi_awlen, m_axi_arlen;
  logic [2:0] m_axi_awsize, m_axi_arsize, m_axi_awprot, m_axi_arprot;
  logic [1:0] m_axi_awburst, m_axi_arburst, m_axi_bresp = 0, m_axi_rresp = 0;
  logic m_axi_awid, m_axi_arid, m_axi_bid = 0, m_axi_rid = 0, m_axi_wlast, m_axi_rlast;
  logic m_axi_awvalid, m_axi_wvalid, m_axi_arvalid, m_axi_bvalid, m_axi_rvalid;
  logic m_axi_awready = 1, m_axi_wready = 1, m_axi_arready = 1, m_axi_bready, m_axi_rready;

  initial forever #1 aclk = !aclk;

  frodo_axi #(
      .WORD(WORD), .CORES(CORES), .AES_CORES(AES_CORES), .SHAKE_ROWS(SHAKE_ROWS),
      .DSP_LANES(DSP_LANES), .MAX_N(MAX_N), .SETS(SETS), .DATA_BITS(DATA_BITS)
  ) dut (.*);

  function automatic void fail(input string reason);
    $display("FAIL %s", reason);
    $fatal(1, "the testbench failed");
  endfunction

  // ---- The memory ----

  logic [7:0] memory[MEMORY_BYTES], expected[MEMORY_BYTES];
  int read_words[$], read_cycles[$], write_words[$], response_cycles[$];  // Oldest first.
  logic read_lasts[$];
  int cycle = 0, latency = 4;

  // Where the bus word that holds a beat starts.
  function automatic int word_of(input logic [31:0] address, input logic [2:0] size, input int beat);
    return (int'(address) + (beat << size)) / BYTES * BYTES;
  endfunction

  always @(posedge aclk) begin
    int word;
    cycle <= cycle + 1;
    if (cycle == MOST_CYCLES) fail($sformatf("not done after %0d cycles", cycle));
    m_axi_rvalid <= 1'b0;
    m_axi_bvalid <= 1'b0;
    if (aresetn) begin
      for (int beat = 0; m_axi_arvalid && beat <= int'(m_axi_arlen); beat++) begin
        read_words.push_back(word_of(m_axi_araddr, m_axi_arsize, beat));
        read_cycles.push_back(cycle + latency);
        read_lasts.push_back(beat == int'(m_axi_arlen));
      end
      if (read_cycles.size() != 0 && read_cycles[0] <= cycle) begin
        word = read_words.pop_front();
        for (int i = 0; i < BYTES; i++) m_axi_rdata[8*i+:8] <= memory[word+i];
        m_axi_rlast  <= read_lasts.pop_front();
        m_axi_rvalid <= 1'b1;
        read_cycles.delete(0);
      end

      for (int beat = 0; m_axi_awvalid && beat <= int'(m_axi_awlen); beat++)
        write_words.push_back(word_of(m_axi_awaddr, m_axi_awsize, beat));
      if (m_axi_wvalid) begin
        word = write_words.pop_front();
        for (int i = 0; i < BYTES; i++) if (m_axi_wstrb[i]) memory[word+i] = m_axi_wdata[8*i+:8];
        if (m_axi_wlast) response_cycles.push_back(cycle + latency);
      end
      if (response_cycles.size() != 0 && response_cycles[0] <= cycle) begin
        m_axi_bvalid <= 1'b1;
        response_cycles.delete(0);
      end
    end
  end

  // ---- The driver ----

  string vectors;
  int offset = 0;

  task automatic write(input logic [11:0] register, input int value);
    {s_axil_awaddr, s_axil_wdata, s_axil_awvalid, s_axil_wvalid} = {register, value, 2'b11};
    while (!s_axil_awready) @(negedge aclk);
    @(negedge aclk) {s_axil_awvalid, s_axil_wvalid} = 2'b00;
    while (!s_axil_bvalid) @(negedge aclk);
    if (s_axil_bresp != 0) fail($sformatf("a write to %h was refused", register));
    @(negedge aclk);
  endtask

  task automatic read(input logic [11:0] register, output int value);
    {s_axil_araddr, s_axil_arvalid} = {register, 1'b1};
    while (!s_axil_arready) @(negedge aclk);
    @(negedge aclk) s_axil_arvalid = 1'b0;
    while (!s_axil_rvalid) @(negedge aclk);
    value = s_axil_rdata;
    @(negedge aclk);
  endtask

  function automatic void load(input string name, input logic [2:0] buffer);
    string path;
    int file, address;
    logic [7:0] value;
    path = $sformatf("%s/%s.hex", vectors, name);
    file = $fopen(path, "r");
    if (file == 0) fail($sformatf("cannot read %s", path));
    for (address = BUFFER_BYTES * int'(buffer) + offset; $fscanf(file, "%h", value) == 1; address++)
    begin
      expected[address] = value;
      if (name.substr(0, 5) == "inputs") memory[address] = value;
    end
    $fclose(file);
  endfunction

  // Fills the memory for an operation, and gives its number.
  function automatic int prepare(input string operation);
    for (int i = 0; i < MEMORY_BYTES; i++) {memory[i], expected[i]} = {2{8'(i)}};
    if (operation == "keygen") begin
      load("inputs/randomness", frodo_axi_pkg::RANDOM);
      load("outputs/pk", frodo_axi_pkg::PK);
      load("outputs/sk", frodo_axi_pkg::SK);
      return 0;
    end
    if (operation == "encaps") begin
      load("inputs/randomness", frodo_axi_pkg::RANDOM);
      load("inputs/pk", frodo_axi_pkg::PK);
      load("outputs/ct", frodo_axi_pkg::CT);
      load("outputs/ss", frodo_axi_pkg::SS);
      return 1;
    end
    if (operation != "decaps")
      fail($sformatf("unknown operation %s: use keygen, encaps or decaps", operation));
    load("inputs/sk", frodo_axi_pkg::SK);
    load("inputs/ct", frodo_axi_pkg::CT);
    load("outputs/ss", frodo_axi_pkg::SS);
    return 2;
  endfunction

  function automatic int number_of(input string set);
    string known;
    for (int i = 0; i < 12; i++) begin
      known = $sformatf("FrodoKEM-%0d-", frodo_array_pkg::n_of(2'(i % 6 / 2)));
      if (i % 2 == 0) known = {known, "AES"};
      else known = {known, "SHAKE"};
      if (i >= 6) known = {"e", known};
      if (known == set) return i;
    end
    fail($sformatf("unknown parameter set %s: name it like FrodoKEM-640-AES", set));
    return 0;
  endfunction

  initial begin
    string set, name;
    int operation, status, error, compute, transfer;

    if (!$value$plusargs("parameter_set=%s", set)) fail("give +parameter_set=NAME");
    if (!$value$plusargs("operation=%s", name)) fail("give +operation=NAME");
    if (!$value$plusargs("vectors=%s", vectors)) fail("give +vectors=DIR");
    if (!$value$plusargs("latency=%d", latency)) latency = 4;
    if (!$value$plusargs("offset=%d", offset)) offset = 0;
    if (offset < 0 || offset > 4095) fail("+offset must be 0 to 4095");
    operation = prepare(name);

    repeat (2) @(negedge aclk);
    aresetn = 1;
    do read(frodo_axi_registers_pkg::STATUS_OFFSET, status); while (status != 0);
    for (int i = 0; i < frodo_axi_pkg::BUFFERS; i++)
      write(frodo_axi_registers_pkg::RANDOM_ADDR_OFFSET + 12'(4 * i), BUFFER_BYTES * i + offset);
    write(frodo_axi_registers_pkg::CONFIG_OFFSET, 16 * number_of(set) + operation);
    write(frodo_axi_registers_pkg::IRQ_ENABLE_OFFSET, 3);
    write(frodo_axi_registers_pkg::COMMAND_OFFSET, 1);
    while (!irq) @(negedge aclk);

    read(frodo_axi_registers_pkg::ERROR_OFFSET, error);
    if (error != 0) fail($sformatf("ERROR.CODE is %0d", error));
    for (int i = 0; i < MEMORY_BYTES; i++)
      if (memory[i] !== expected[i])
        fail($sformatf("byte %0d of buffer %0d should be %h, but is %h", i % BUFFER_BYTES - offset,
                       i / BUFFER_BYTES, expected[i], memory[i]));
    read(frodo_axi_registers_pkg::COMPUTE_CYCLES_OFFSET, compute);
    read(frodo_axi_registers_pkg::TRANSFER_CYCLES_OFFSET, transfer);
    $display("PASS cycles=%0d transfer_cycles=%0d", compute, transfer);
    $finish;
  end
endmodule
