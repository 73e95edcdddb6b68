// The accelerator's registers: offsets, then each field's mask, shift and values.
// Made from model/peripheral/registers.rdl by tools/generate_registers.py.
// clang-format off
#ifndef FRODO_REGISTERS_H
#define FRODO_REGISTERS_H

// What this device is.
#define FRODO_ID 0x00U
#define FRODO_ID_RESET 0x46524f44U

// The version of this register map.
#define FRODO_VERSION 0x04U
#define FRODO_VERSION_RESET 0x00010000U
#define FRODO_VERSION_MINOR 0x0000ffffU
#define FRODO_VERSION_MINOR_SHIFT 0
#define FRODO_VERSION_MAJOR 0xffff0000U
#define FRODO_VERSION_MAJOR_SHIFT 16

// What this design was built with.
#define FRODO_CAPABILITIES 0x08U
#define FRODO_CAPABILITIES_SETS 0x00000fffU
#define FRODO_CAPABILITIES_SETS_SHIFT 0
#define FRODO_CAPABILITIES_MASKED 0x00001000U
#define FRODO_CAPABILITIES_NONSTANDARD 0x00002000U
#define FRODO_CAPABILITIES_LANES 0x03ff0000U
#define FRODO_CAPABILITIES_LANES_SHIFT 16

// The next operation. START takes a copy of this and of the addresses.
#define FRODO_CONFIG 0x0cU
#define FRODO_CONFIG_OPERATION 0x00000003U
#define FRODO_CONFIG_OPERATION_SHIFT 0
#define FRODO_CONFIG_OPERATION_KEYGEN 0U
#define FRODO_CONFIG_OPERATION_ENCAPS 1U
#define FRODO_CONFIG_OPERATION_DECAPS 2U
#define FRODO_CONFIG_OPERATION_LOAD_KEY 3U
#define FRODO_CONFIG_SET 0x000000f0U
#define FRODO_CONFIG_SET_SHIFT 4
#define FRODO_CONFIG_SET_FRODOKEM_640_AES 0U
#define FRODO_CONFIG_SET_FRODOKEM_640_SHAKE 1U
#define FRODO_CONFIG_SET_FRODOKEM_976_AES 2U
#define FRODO_CONFIG_SET_FRODOKEM_976_SHAKE 3U
#define FRODO_CONFIG_SET_FRODOKEM_1344_AES 4U
#define FRODO_CONFIG_SET_FRODOKEM_1344_SHAKE 5U
#define FRODO_CONFIG_SET_EFRODOKEM_640_AES 6U
#define FRODO_CONFIG_SET_EFRODOKEM_640_SHAKE 7U
#define FRODO_CONFIG_SET_EFRODOKEM_976_AES 8U
#define FRODO_CONFIG_SET_EFRODOKEM_976_SHAKE 9U
#define FRODO_CONFIG_SET_EFRODOKEM_1344_AES 10U
#define FRODO_CONFIG_SET_EFRODOKEM_1344_SHAKE 11U
#define FRODO_CONFIG_HELD_KEY 0x00000100U

// Write 1 to act. Of several bits, only the highest acts. Reads as zero.
#define FRODO_COMMAND 0x10U
#define FRODO_COMMAND_START 0x00000001U
#define FRODO_COMMAND_ABORT 0x00000002U
#define FRODO_COMMAND_ZEROIZE 0x00000004U

// The device's state.
#define FRODO_STATUS 0x14U
#define FRODO_STATUS_BUSY 0x00000001U
#define FRODO_STATUS_DONE 0x00000002U
#define FRODO_STATUS_ERROR 0x00000004U
#define FRODO_STATUS_KEY_HELD 0x00000008U
#define FRODO_STATUS_KEY_SET 0x000000f0U
#define FRODO_STATUS_KEY_SET_SHIFT 4

// The latest error. A START while idle clears it.
#define FRODO_ERROR 0x18U
#define FRODO_ERROR_CODE 0x0000000fU
#define FRODO_ERROR_CODE_SHIFT 0
#define FRODO_ERROR_CODE_NONE 0U
#define FRODO_ERROR_CODE_BUSY 1U
#define FRODO_ERROR_CODE_BAD_SET 2U
#define FRODO_ERROR_CODE_NO_KEY 3U
#define FRODO_ERROR_CODE_BAD_KEY 4U
#define FRODO_ERROR_CODE_DMA_READ 5U
#define FRODO_ERROR_CODE_DMA_WRITE 6U
#define FRODO_ERROR_CODE_ABORTED 7U

// The interrupt line is high while a bit is set both here and in IRQ_STATUS.
#define FRODO_IRQ_ENABLE 0x1cU
#define FRODO_IRQ_ENABLE_DONE 0x00000001U
#define FRODO_IRQ_ENABLE_ERROR 0x00000002U

// Events, enabled or not. Write 1 to clear one.
#define FRODO_IRQ_STATUS 0x20U
#define FRODO_IRQ_STATUS_DONE 0x00000001U
#define FRODO_IRQ_STATUS_ERROR 0x00000002U

// Cycles in which the datapath worked on the current or last operation.
#define FRODO_COMPUTE_CYCLES 0x24U

// Cycles in which the DMA worked on the current or last operation.
#define FRODO_TRANSFER_CYCLES 0x28U

// Where the DMA failed.
#define FRODO_FAULT_ADDR 0x2cU

// The randomness: s, seedSE and z for KEYGEN; u and the salt for ENCAPS.
#define FRODO_RANDOM_ADDR 0x30U

// The public key.
#define FRODO_PK_ADDR 0x34U

// The secret key.
#define FRODO_SK_ADDR 0x38U

// The ciphertext.
#define FRODO_CT_ADDR 0x3cU

// The shared secret.
#define FRODO_SS_ADDR 0x40U

#endif
