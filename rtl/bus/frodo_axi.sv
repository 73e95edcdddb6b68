// The array engine as a block for a system on chip: AXI4-Lite registers, an AXI4 DMA and an
// interrupt. docs/peripheral.md has its rules. Ports have AXI's own names, which tools recognise.
module frodo_axi #(
    // The engine's: see frodo_array.
    parameter int WORD       = 4,
    parameter int CORES      = 1,
    parameter int AES_CORES  = 1,
    parameter int SHAKE_ROWS = 1,
    parameter int DSP_LANES  = 0,
    parameter int MAX_N      = 1344,
    parameter int SETS       = 4095,  // Bit i allows set i of CONFIG.SET, if the engine has it.
    parameter int DATA_BITS  = 64     // Of the DMA's bus.
) (
    input  logic aclk,
    input  logic aresetn,  // Synchronous, and shared with both buses.
    output logic irq,

    input  logic [11:0] s_axil_awaddr,
    input  logic [ 2:0] s_axil_awprot,
    input  logic        s_axil_awvalid,
    output logic        s_axil_awready,
    input  logic [31:0] s_axil_wdata,
    input  logic [ 3:0] s_axil_wstrb,
    input  logic        s_axil_wvalid,
    output logic        s_axil_wready,
    output logic [ 1:0] s_axil_bresp,
    output logic        s_axil_bvalid,
    input  logic        s_axil_bready,
    input  logic [11:0] s_axil_araddr,
    input  logic [ 2:0] s_axil_arprot,
    input  logic        s_axil_arvalid,
    output logic        s_axil_arready,
    output logic [31:0] s_axil_rdata,
    output logic [ 1:0] s_axil_rresp,
    output logic        s_axil_rvalid,
    input  logic        s_axil_rready,

    output logic                   m_axi_awid,
    output logic [           31:0] m_axi_awaddr,
    output logic [            7:0] m_axi_awlen,
    output logic [            2:0] m_axi_awsize,
    output logic [            1:0] m_axi_awburst,
    output logic [            3:0] m_axi_awcache,
    output logic [            2:0] m_axi_awprot,
    output logic                   m_axi_awvalid,
    input  logic                   m_axi_awready,
    output logic [  DATA_BITS-1:0] m_axi_wdata,
    output logic [DATA_BITS/8-1:0] m_axi_wstrb,
    output logic                   m_axi_wlast,
    output logic                   m_axi_wvalid,
    input  logic                   m_axi_wready,
    input  logic                   m_axi_bid,
    input  logic [            1:0] m_axi_bresp,
    input  logic                   m_axi_bvalid,
    output logic                   m_axi_bready,
    output logic                   m_axi_arid,
    output logic [           31:0] m_axi_araddr,
    output logic [            7:0] m_axi_arlen,
    output logic [            2:0] m_axi_arsize,
    output logic [            1:0] m_axi_arburst,
    output logic [            3:0] m_axi_arcache,
    output logic [            2:0] m_axi_arprot,
    output logic                   m_axi_arvalid,
    input  logic                   m_axi_arready,
    input  logic                   m_axi_rid,
    input  logic [  DATA_BITS-1:0] m_axi_rdata,
    input  logic [            1:0] m_axi_rresp,
    input  logic                   m_axi_rlast,
    input  logic                   m_axi_rvalid,
    output logic                   m_axi_rready
);
  if (DATA_BITS < 32 || DATA_BITS < 16 * WORD || DATA_BITS > 1024 ||
      (DATA_BITS & (DATA_BITS - 1)) != 0) begin : g_check_bus
    $error("DATA_BITS must be a power of two from 32 to 1024, and at least 16 * WORD");
  end

  // CONFIG.SET counts AES and SHAKE, then the three levels, then with and without a salt.
  localparam logic [11:0] OFFERED = 12'(SETS) & {6{SHAKE_ROWS != 0, AES_CORES != 0}} &
      {2{{2{MAX_N > 976}}, {2{MAX_N > 640}}, 2'b11}};
  localparam logic [1:0] LOAD_KEY = frodo_axi_registers_pkg::operation__LOAD_KEY;

  logic clk_i, rst_i;
  assign clk_i = aclk;
  assign rst_i = !aresetn;

  // ---- Registers ----

  localparam logic [11:0] UNMAPPED = 12'hffc;
  localparam logic [1023:0] WRITABLE = 1024'(frodo_axi_registers_pkg::WRITABLE);

  frodo_axi_registers_pkg::frodo__in_t shown;
  frodo_axi_registers_pkg::frodo__out_t written;
  logic write_q, write_allowed, register_ready, unused_ready;

  // Only whole registers may be accessed. Any other access goes to where there is none, and so gets
  // SLVERR. A write's address waits for its strobes, and AXI wants a register before the readies.
  assign write_allowed = s_axil_awaddr[1:0] == 0 && s_axil_wstrb == '1 &&
      WRITABLE[s_axil_awaddr[11:2]];
  assign s_axil_awready = write_q && register_ready;
  assign s_axil_wready = s_axil_awready;

  always_ff @(posedge clk_i) begin
    if (rst_i) write_q <= 1'b0;
    else write_q <= s_axil_awvalid && s_axil_wvalid && !s_axil_awready;
  end

  frodo_axi_registers registers (
      .clk(clk_i), .rst(rst_i),
      .s_axil_awaddr(write_allowed ? s_axil_awaddr : UNMAPPED), .s_axil_awprot,
      .s_axil_awvalid(write_q), .s_axil_awready(register_ready),
      .s_axil_wdata, .s_axil_wstrb(4'b1111), .s_axil_wvalid(write_q), .s_axil_wready(unused_ready),
      .s_axil_bresp, .s_axil_bvalid, .s_axil_bready,
      .s_axil_araddr(s_axil_araddr[1:0] == 0 ? s_axil_araddr : UNMAPPED), .s_axil_arprot,
      .s_axil_arvalid, .s_axil_arready, .s_axil_rdata, .s_axil_rresp, .s_axil_rvalid,
      .s_axil_rready, .hwif_in(shown), .hwif_out(written)
  );

  logic [31:0] fault_address, compute_cycles, transfer_cycles;
  logic [3:0] error;
  logic accept, busy, wiping, done, succeeds, raises;

  always_comb begin
    shown = '0;
    shown.CAPABILITIES.SETS.next = OFFERED;
    shown.CAPABILITIES.IO.next = frodo_axi_registers_pkg::io_buffers__STREAMED;
    shown.CAPABILITIES.LANES.next = 10'(8 * WORD * CORES);
    shown.CAPABILITIES.LACKS.next = 4'b1 << LOAD_KEY;
    shown.STATUS.BUSY.next = busy;
    shown.STATUS.DONE.next = done;
    shown.STATUS.ERROR.next = error != 0;
    shown.STATUS.WIPING.next = wiping;
    shown.ERROR.CODE.next = error;
    shown.IRQ_STATUS.DONE.hwset = succeeds;
    shown.IRQ_STATUS.ERROR.hwset = raises;
    shown.COMPUTE_CYCLES.VALUE.next = compute_cycles;
    shown.TRANSFER_CYCLES.VALUE.next = transfer_cycles;
    shown.FAULT_ADDR.VALUE.next = fault_address;
  end

  assign irq = (written.IRQ_STATUS.DONE.value && written.IRQ_ENABLE.DONE.value) ||
      (written.IRQ_STATUS.ERROR.value && written.IRQ_ENABLE.ERROR.value);

  // ---- The operation ----

  logic [32*frodo_axi_pkg::BUFFERS-1:0] addresses_q;
  logic [15:0] offered;
  logic [3:0] set, refusal;
  logic [1:0] operation, operation_q, level_q;
  logic aes_q, salted_q, holds;

  assign offered = 16'(OFFERED);
  assign set = written.CONFIG.SET.value;
  assign operation = written.CONFIG.OPERATION.value;
  assign holds = operation == frodo_array_pkg::ENCAPS ?
      written.CONFIG.KEEP_PK.value || written.CONFIG.HELD_PK.value : written.CONFIG.HELD_KEY.value;

  always_comb begin
    if (!offered[set]) refusal = frodo_axi_registers_pkg::error_code__BAD_SET;
    else if (holds || operation == LOAD_KEY)
      refusal = frodo_axi_registers_pkg::error_code__UNSUPPORTED;
    else refusal = frodo_axi_registers_pkg::error_code__NONE;
  end

  always_ff @(posedge clk_i) begin
    if (accept) begin
      operation_q <= operation;
      aes_q <= !set[0];
      salted_q <= set[3:1] < 3'd3;
      level_q <= 2'(set[3:1] < 3'd3 ? set[3:1] : set[3:1] - 3'd3) & {MAX_N > 976, MAX_N > 640};
      addresses_q <= {
        written.SS_ADDR.VALUE.value, written.CT_ADDR.VALUE.value, written.SK_ADDR.VALUE.value,
        written.PK_ADDR.VALUE.value, written.RANDOM_ADDR.VALUE.value
      };
    end
  end

  logic [16*WORD-1:0] in_data, out_data;
  logic [31:0] oldest;
  logic in_valid, in_ready, out_valid, out_ready;
  logic engine_reset, engine_start, engine_busy, engine_done, key_refused, unused_supported;
  logic run, wipe, arrived, quiet, ended, writing, refused, beyond;

  frodo_axi_control control (
      .clk_i, .rst_i, .start_i(written.COMMAND.START.value), .abort_i(written.COMMAND.ABORT.value),
      .zeroize_i(written.COMMAND.ZEROIZE.value), .refusal_i(refusal),
      .accept_o(accept), .busy_o(busy), .wiping_o(wiping), .done_o(done), .error_o(error),
      .fault_address_o(fault_address), .compute_cycles_o(compute_cycles),
      .transfer_cycles_o(transfer_cycles), .succeeds_o(succeeds), .raises_o(raises),
      .engine_reset_o(engine_reset), .engine_start_o(engine_start), .engine_busy_i(engine_busy),
      .engine_stalled_i((in_ready && !in_valid) || (out_valid && !out_ready)),
      .bad_key_i(engine_done && key_refused),
      .dma_run_o(run), .dma_wipe_o(wipe), .dma_arrived_i(arrived), .dma_quiet_i(quiet),
      .dma_ended_i(ended), .dma_writing_i(writing), .dma_refused_i(refused), .dma_oldest_i(oldest),
      .dma_beyond_i(beyond)
  );

  frodo_array #(
      .WORD(WORD), .CORES(CORES), .AES_CORES(AES_CORES), .SHAKE_ROWS(SHAKE_ROWS),
      .DSP_LANES(DSP_LANES), .MAX_N(MAX_N)
  ) engine (
      .clk_i, .rst_i(engine_reset), .start_i(engine_start), .operation_i(operation_q),
      .level_i(level_q), .aes_i(aes_q), .salted_i(salted_q), .supported_o(unused_supported),
      .busy_o(engine_busy), .done_o(engine_done), .refused_o(key_refused),
      .in_valid_i(in_valid), .in_ready_o(in_ready), .in_data_i(in_data),
      .out_valid_o(out_valid), .out_ready_i(out_ready), .out_data_o(out_data)
  );

  frodo_axi_dma #(.WORD(WORD), .DATA_BITS(DATA_BITS)) dma (
      .clk_i, .rst_i, .run_i(run), .wipe_i(wipe), .operation_i(operation_q), .level_i(level_q),
      .salted_i(salted_q), .addresses_i(addresses_q), .arrived_o(arrived), .quiet_o(quiet),
      .ended_o(ended), .writing_o(writing), .refused_o(refused), .oldest_o(oldest),
      .beyond_o(beyond),
      .in_valid_o(in_valid), .in_ready_i(in_ready), .in_data_o(in_data),
      .out_valid_i(out_valid), .out_ready_o(out_ready), .out_data_i(out_data),
      .address_o(m_axi_araddr), .len_o(m_axi_arlen), .arvalid_o(m_axi_arvalid),
      .arready_i(m_axi_arready), .rvalid_i(m_axi_rvalid), .rdata_i(m_axi_rdata),
      .rerror_i(m_axi_rresp[1]), .awvalid_o(m_axi_awvalid), .awready_i(m_axi_awready),
      .wvalid_o(m_axi_wvalid), .wready_i(m_axi_wready), .wdata_o(m_axi_wdata),
      .wstrb_o(m_axi_wstrb), .wlast_o(m_axi_wlast), .bvalid_i(m_axi_bvalid),
      .berror_i(m_axi_bresp[1])
  );

  assign m_axi_arid = 1'b0;
  assign m_axi_arsize = 3'($clog2(2 * WORD));
  assign m_axi_arburst = 2'b01;  // Incrementing.
  assign m_axi_arcache = 4'b0010;  // Not bufferable: a write that is answered has landed.
  assign m_axi_arprot = 3'b010;  // Unprivileged and non-secure.
  assign m_axi_rready = 1'b1;
  assign m_axi_awid = m_axi_arid;
  assign m_axi_awaddr = m_axi_araddr;
  assign m_axi_awlen = m_axi_arlen;
  assign m_axi_awsize = m_axi_arsize;
  assign m_axi_awburst = m_axi_arburst;
  assign m_axi_awcache = m_axi_arcache;
  assign m_axi_awprot = m_axi_arprot;
  assign m_axi_bready = 1'b1;

  logic unused;
  assign unused = ^{
    m_axi_bid, m_axi_bresp[0], m_axi_rid, m_axi_rresp[0], m_axi_rlast, written.CONFIG.QUEUE.value
  };
endmodule
