// The seeds, digests and other short strings of an operation, and the one-block messages that the
// SHAKE core makes from them. A string fills its register from byte 0.
module registers (
    input  logic          clk,
    input  logic          keygen,
    input  logic [   1:0] level,
    input  logic          salted,
    // The host's transfers, 16 bytes each.
    input  logic          host_write,
    input  logic [   3:0] host_item,
    input  logic [   1:0] host_piece,
    input  logic [ 127:0] host_write_data,
    output logic [ 127:0] host_read_data,
    // The SHAKE core's output register, and which digest it holds in this cycle.
    input  logic [ 767:0] digest,
    input  logic          digest_is_seeds,
    input  logic          digest_is_pkh,
    input  logic          digest_is_ss,
    // The message: the codec reads it, and in decapsulation writes it.
    output logic [ 255:0] u,
    input  logic [  31:0] u_strobes,
    input  logic [ 255:0] decoded,
    // What the hashes take.
    input  logic          rejected,
    output logic [ 127:0] seed_a,
    output logic [ 511:0] salt,
    output logic [ 255:0] chosen_key,
    // The one-block message: for a row of A, for the sampling stream, or else for the seeds.
    input  logic          for_row,
    input  logic [  10:0] row,
    input  logic          for_sampling,
    output logic [1023:0] seed,
    output logic [   7:0] seed_bytes
);
  localparam logic [7:0] KEYGEN_DOMAIN = 8'h5f, ENCRYPT_DOMAIN = 8'h96;

  logic [127:0] z;
  logic [255:0] s, pkh, k, ss;
  logic [511:0] seed_se;
  logic [7:0] secret_bytes, seeds_message_bytes, sampling_message_bytes;

  assign secret_bytes = frodo_pkg::secret_bytes(level);
  always_ff @(posedge clk) begin
    seeds_message_bytes <= salted ? secret_bytes << 2 : secret_bytes << 1;  // pkh, u and the salt.
    sampling_message_bytes <= (salted ? secret_bytes << 1 : secret_bytes) + 8'd1;
  end

  always_ff @(posedge clk) begin
    for (int i = 0; i < 4; i++) begin
      if (host_write && host_piece == 2'(i)) begin
        if (host_item == frodo_pkg::ITEM_SEED_SE) seed_se[128*i+:128] <= host_write_data;
        if (host_item == frodo_pkg::ITEM_SALT) salt[128*i+:128] <= host_write_data;
        if (host_item == frodo_pkg::ITEM_S && i < 2) s[128*(i%2)+:128] <= host_write_data;
        if (host_item == frodo_pkg::ITEM_PKH && i < 2) pkh[128*(i%2)+:128] <= host_write_data;
        if (host_item == frodo_pkg::ITEM_U && i < 2) u[128*(i%2)+:128] <= host_write_data;
        if (host_item == frodo_pkg::ITEM_Z && i == 0) z <= host_write_data;
        if (host_item == frodo_pkg::ITEM_SEED_A && i == 0) seed_a <= host_write_data;
      end
    end

    for (int i = 0; i < 32; i++) if (u_strobes[i]) u[8*i+:8] <= decoded[8*i+:8];

    if (digest_is_pkh) pkh <= digest[255:0];
    if (digest_is_ss) ss <= digest[255:0];
    if (digest_is_seeds && keygen) seed_a <= digest[127:0];
    if (digest_is_seeds) begin  // seedSE, then k.
      case (level)
        frodo_pkg::N640: k <= salted ? digest[256+:256] : digest[128+:256];
        frodo_pkg::N976: k <= salted ? digest[384+:256] : digest[192+:256];
        default: k <= salted ? digest[512+:256] : digest[256+:256];
      endcase
    end
  end

  // Only results can be read, so the host cannot see whether a ciphertext was rejected.
  always_comb begin
    case (host_item)
      frodo_pkg::ITEM_SEED_A: host_read_data = seed_a;
      frodo_pkg::ITEM_PKH: host_read_data = host_piece[0] ? pkh[255:128] : pkh[127:0];
      frodo_pkg::ITEM_SS: host_read_data = host_piece[0] ? ss[255:128] : ss[127:0];
      default: host_read_data = '0;
    endcase
  end
  assign chosen_key = rejected ? s : k;

  // The absorber ignores the bytes from `seed_bytes` on, so only those before need choosing.
  always_comb begin
    seed = {salt, u, pkh};
    if (level == frodo_pkg::N976) seed[767:0] = {salt[383:0], u[191:0], pkh[191:0]};
    if (level == frodo_pkg::N640) seed[511:0] = {salt[255:0], u[127:0], pkh[127:0]};
    seed_bytes = seeds_message_bytes;

    if (for_row) begin
      {seed[143:0], seed_bytes} = {seed_a, 16'(row), 8'd18};
    end else if (for_sampling) begin
      // Sampling is asked for in the very cycle of the digest that holds seedSE.
      seed[519:0] = keygen ? {seed_se, KEYGEN_DOMAIN} : {digest[511:0], ENCRYPT_DOMAIN};
      seed_bytes  = sampling_message_bytes;
    end else if (keygen) begin
      {seed[127:0], seed_bytes} = {z, 8'd16};
    end
  end
endmodule
