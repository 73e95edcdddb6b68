// The steps of each operation, as a ROM. docs/array.md has the same lists in short.
module frodo_array_program (
    input  logic                   [1:0] operation_i,
    input  logic                   [4:0] index_i,
    output frodo_array_pkg::step_t       step_o
);
  localparam logic [3:0] SECRET = frodo_array_pkg::SECRET, SEED_SE = frodo_array_pkg::SEED_SE;
  localparam logic [3:0] SALT = frodo_array_pkg::SALT, SEED_A = frodo_array_pkg::SEED_A;
  localparam logic [3:0] MATRIX = frodo_array_pkg::MATRIX, SQUARE = frodo_array_pkg::SQUARE;
  localparam logic [3:0] C2 = frodo_array_pkg::PACKED_SQUARE;
  localparam logic [1:0] PACKED = frodo_array_pkg::PACKED, MESSAGE = frodo_array_pkg::MESSAGE;

  // Where each string lies in `strings`.
  localparam logic [3:0] AT_S = 0, AT_PKH = 1, AT_U = 2, AT_K = 3, AT_SEED_SE = 4, AT_SALT = 6;
  localparam logic [3:0] AT_C2 = 8, AT_REJECTED = 12, AT_ACCEPTED = 13, AT_SEED_A = 14;

  frodo_array_pkg::step_t step;
  assign step_o = step;

  // A step is written as one source, and then what happens to its elements.
  task automatic from(input logic [1:0] source, input logic [3:0] length);
    step.source = source;
    step.length = length;
    step.salted_only = length == SALT;
    step.square = length == SQUARE;
  endtask

  task automatic take(input logic [3:0] length);
    from(frodo_array_pkg::INPUT, length);
  endtask

  task automatic recall(input logic [3:0] place, input logic [3:0] length);
    from(frodo_array_pkg::STRINGS, length);
    step.source_string = place;
  endtask

  task automatic squeeze(input logic [3:0] length);
    from(frodo_array_pkg::SQUEEZE, length);
  endtask

  task automatic digest(input logic [3:0] length);
    squeeze(length);
    step.pads = 1'b1;
  endtask

  task automatic sample(input logic [3:0] length);
    squeeze(length);
    step.source_format = frodo_array_pkg::SAMPLED;
  endtask

  task automatic read_sums(input logic [3:0] length);
    from(frodo_array_pkg::NOTHING, length);
    step.uses_old = 1'b1;
    step.sink_format = PACKED;
  endtask

  task automatic take_matrix();
    take(MATRIX);
    step.source_format = PACKED;
    step.sink_format = PACKED;
    step.to_sums = 1'b1;
  endtask

  task automatic unpack(input logic [3:0] place, input logic [1:0] format);
    recall(place, SQUARE);
    step.source_format = format;
  endtask

  task automatic multiply(input logic [1:0] kind);
    step.kind = kind;
    step.length = MATRIX;
  endtask

  task automatic add();
    step.uses_old = 1'b1;
    step.to_sums = 1'b1;
  endtask

  task automatic subtract();
    add();
    step.subtracts = 1'b1;
  endtask

  task automatic keep(input logic [3:0] place);
    step.to_string = 1'b1;
    step.sink_string = place;
  endtask

  task automatic keep_sum(input logic [3:0] place, input logic [1:0] format);
    keep(place);
    step.uses_old = 1'b1;
    step.sink_format = format;
  endtask

  task automatic hash();
    step.to_hash = 1'b1;
  endtask

  task automatic new_hash();
    hash();
    step.begins_hash = 1'b1;
  endtask

  task automatic seed_sampler();
    new_hash();
    step.with_domain = 1'b1;
  endtask

  task automatic sample_s();
    sample(MATRIX);
    step.pads = 1'b1;
    step.to_s = 1'b1;
  endtask

  task automatic give();
    step.to_output = 1'b1;
  endtask

  task automatic keygen();
    case (index_i)
      0: begin take(SECRET); keep(AT_S); end
      1: begin take(SEED_SE); seed_sampler(); end
      2: begin sample_s(); give(); end
      3: begin sample(MATRIX); step.by_columns = 1'b1; step.to_sums = 1'b1; end  // E
      4: begin take(SEED_A); new_hash(); end  // z
      5: begin digest(SEED_A); keep(AT_SEED_A); step.to_seed_a = 1'b1; end
      6: multiply(frodo_array_pkg::AS);
      7: begin recall(AT_S, SECRET); give(); end
      8: begin recall(AT_SEED_A, SEED_A); give(); end
      9: begin read_sums(MATRIX); step.by_columns = 1'b1; give(); end
      10: begin recall(AT_SEED_A, SEED_A); new_hash(); give(); end
      11: begin read_sums(MATRIX); step.by_columns = 1'b1; hash(); give(); end
      12: begin digest(SECRET); give(); step.last = 1'b1; end
      default: ;
    endcase
  endtask

  task automatic encaps();
    case (index_i)
      0: begin take(SEED_A); new_hash(); step.to_seed_a = 1'b1; end
      1: begin take_matrix(); step.by_columns = 1'b1; hash(); end  // B
      2: begin digest(SECRET); keep(AT_PKH); end
      3: begin recall(AT_PKH, SECRET); new_hash(); end
      4: begin take(SECRET); keep(AT_U); hash(); end
      5: begin take(SALT); keep(AT_SALT); hash(); end
      6: begin digest(SEED_SE); keep(AT_SEED_SE); end
      7: begin squeeze(SECRET); keep(AT_K); end
      8: begin recall(AT_SEED_SE, SEED_SE); seed_sampler(); end
      9: sample_s();
      10: multiply(frodo_array_pkg::SMALL_PRODUCT);  // S'B, before E' takes the place of B.
      11: begin sample(MATRIX); step.to_sums = 1'b1; end
      12: begin sample(SQUARE); add(); end
      13: begin unpack(AT_U, MESSAGE); add(); end
      14: multiply(frodo_array_pkg::SA);
      15: begin read_sums(MATRIX); new_hash(); give(); end
      16: begin read_sums(SQUARE); hash(); give(); end
      17: begin recall(AT_SALT, SALT); hash(); give(); end
      18: begin recall(AT_K, SECRET); hash(); end
      19: begin digest(SECRET); give(); step.last = 1'b1; end
      default: ;
    endcase
  endtask

  // It makes both secrets first, since the re-encryption is subtracted from the ciphertext in place.
  task automatic decaps();
    case (index_i)
      0: begin take_matrix(); new_hash(); end  // B'
      1: begin take(C2); keep(AT_C2); hash(); end
      2: begin take(SALT); keep(AT_SALT); hash(); end
      3: begin take(SECRET); hash(); end  // s
      4: begin digest(SECRET); keep(AT_REJECTED); end
      5: begin take(MATRIX); step.to_s = 1'b1; end
      6: multiply(frodo_array_pkg::SMALL_PRODUCT);  // B'S, which leaves its result transposed.
      7: begin
        unpack(AT_C2, PACKED);
        step.by_columns = 1'b1;
        step.subtracts = 1'b1;
        keep_sum(AT_U, MESSAGE);
      end
      8: begin take(SECRET); new_hash(); end  // pkh
      9: begin recall(AT_U, SECRET); hash(); end
      10: begin recall(AT_SALT, SALT); hash(); end
      11: begin digest(SEED_SE); keep(AT_SEED_SE); end
      12: begin squeeze(SECRET); keep(AT_K); end
      13: begin read_sums(MATRIX); new_hash(); end
      14: begin recall(AT_C2, C2); hash(); end
      15: begin recall(AT_SALT, SALT); hash(); end
      16: begin recall(AT_K, SECRET); hash(); end
      17: begin digest(SECRET); keep(AT_ACCEPTED); end
      18: begin recall(AT_SEED_SE, SEED_SE); seed_sampler(); end
      19: sample_s();
      20: begin sample(MATRIX); subtract(); end
      21: begin unpack(AT_C2, PACKED); step.to_sums = 1'b1; end
      22: begin sample(SQUARE); subtract(); end
      23: begin unpack(AT_U, MESSAGE); keep_sum(AT_C2, PACKED); end
      24: begin take(SEED_A); step.to_seed_a = 1'b1; end
      25: multiply(frodo_array_pkg::SA);
      26: begin take_matrix(); step.by_columns = 1'b1; step.tests = 1'b1; end  // B
      27: multiply(frodo_array_pkg::SMALL_PRODUCT);  // S'B
      28: begin unpack(AT_C2, PACKED); add(); end
      29: begin from(frodo_array_pkg::NOTHING, SQUARE); step.tests = 1'b1; end
      30: begin recall(AT_ACCEPTED, SECRET); step.square = 1'b1; step.to_sums = 1'b1; end
      default: begin
        recall(AT_REJECTED, SECRET);
        step.square = 1'b1;
        step.chooses = 1'b1;
        give();
        step.last = 1'b1;
      end
    endcase
  endtask

  // Zeros go into every word of the memories, and are then read back through every register.
  task automatic wipe();
    step.all_rows = 1'b1;
    case (index_i)
      0: begin
        from(frodo_array_pkg::NOTHING, frodo_array_pkg::LONGEST_ROW);
        step.begins_hash = 1'b1;
        step.to_sums = 1'b1;
        step.to_s = 1'b1;
      end
      1: begin from(frodo_array_pkg::NOTHING, SEED_A); step.square = 1'b1; step.to_sums = 1'b1; end
      2: begin from(frodo_array_pkg::NOTHING, frodo_array_pkg::ALL_STRINGS); keep(AT_S); end
      3: begin recall(AT_S, SEED_A); step.uses_old = 1'b1; step.last = 1'b1; end
      default: ;
    endcase
  endtask

  always_comb begin
    step = '0;
    case (operation_i)
      frodo_array_pkg::KEYGEN: keygen();
      frodo_array_pkg::ENCAPS: encaps();
      frodo_array_pkg::DECAPS: decaps();
      default: wipe();
    endcase
  end
endmodule
