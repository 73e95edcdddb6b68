// The accelerator's registers: offsets, masks, shifts and values, then a table of them.
// Made from model/peripheral/registers.rdl by tools/generate_registers.py.
// clang-format off
#pragma once

#include "peripheral/register.hpp"

namespace frodosim::reg {

constexpr std::uint32_t kId = 0x00U;
constexpr std::uint32_t kIdReset = 0x46524f44U;
constexpr std::uint32_t kVersion = 0x04U;
constexpr std::uint32_t kVersionReset = 0x00010002U;
constexpr std::uint32_t kVersionMinor = 0x0000ffffU;
constexpr std::uint32_t kVersionMinorShift = 0;
constexpr std::uint32_t kVersionMajor = 0xffff0000U;
constexpr std::uint32_t kVersionMajorShift = 16;
constexpr std::uint32_t kCapabilities = 0x08U;
constexpr std::uint32_t kCapabilitiesSets = 0x00000fffU;
constexpr std::uint32_t kCapabilitiesSetsShift = 0;
constexpr std::uint32_t kCapabilitiesMasked = 0x00001000U;
constexpr std::uint32_t kCapabilitiesNonstandard = 0x00002000U;
constexpr std::uint32_t kCapabilitiesIo = 0x0000c000U;
constexpr std::uint32_t kCapabilitiesIoShift = 14;
constexpr std::uint32_t kCapabilitiesIoBuffered = 0U;
constexpr std::uint32_t kCapabilitiesIoDouble = 1U;
constexpr std::uint32_t kCapabilitiesIoExternal = 2U;
constexpr std::uint32_t kCapabilitiesIoStreamed = 3U;
constexpr std::uint32_t kCapabilitiesLanes = 0x03ff0000U;
constexpr std::uint32_t kCapabilitiesLanesShift = 16;
constexpr std::uint32_t kCapabilitiesLacks = 0x3c000000U;
constexpr std::uint32_t kCapabilitiesLacksShift = 26;
constexpr std::uint32_t kConfig = 0x0cU;
constexpr std::uint32_t kConfigOperation = 0x00000003U;
constexpr std::uint32_t kConfigOperationShift = 0;
constexpr std::uint32_t kConfigOperationKeygen = 0U;
constexpr std::uint32_t kConfigOperationEncaps = 1U;
constexpr std::uint32_t kConfigOperationDecaps = 2U;
constexpr std::uint32_t kConfigOperationLoadKey = 3U;
constexpr std::uint32_t kConfigSet = 0x000000f0U;
constexpr std::uint32_t kConfigSetShift = 4;
constexpr std::uint32_t kConfigSetFrodokem640Aes = 0U;
constexpr std::uint32_t kConfigSetFrodokem640Shake = 1U;
constexpr std::uint32_t kConfigSetFrodokem976Aes = 2U;
constexpr std::uint32_t kConfigSetFrodokem976Shake = 3U;
constexpr std::uint32_t kConfigSetFrodokem1344Aes = 4U;
constexpr std::uint32_t kConfigSetFrodokem1344Shake = 5U;
constexpr std::uint32_t kConfigSetEfrodokem640Aes = 6U;
constexpr std::uint32_t kConfigSetEfrodokem640Shake = 7U;
constexpr std::uint32_t kConfigSetEfrodokem976Aes = 8U;
constexpr std::uint32_t kConfigSetEfrodokem976Shake = 9U;
constexpr std::uint32_t kConfigSetEfrodokem1344Aes = 10U;
constexpr std::uint32_t kConfigSetEfrodokem1344Shake = 11U;
constexpr std::uint32_t kConfigHeldKey = 0x00000100U;
constexpr std::uint32_t kConfigKeepPk = 0x00000200U;
constexpr std::uint32_t kConfigHeldPk = 0x00000400U;
constexpr std::uint32_t kConfigQueue = 0x00000800U;
constexpr std::uint32_t kCommand = 0x10U;
constexpr std::uint32_t kCommandStart = 0x00000001U;
constexpr std::uint32_t kCommandAbort = 0x00000002U;
constexpr std::uint32_t kCommandZeroize = 0x00000004U;
constexpr std::uint32_t kStatus = 0x14U;
constexpr std::uint32_t kStatusBusy = 0x00000001U;
constexpr std::uint32_t kStatusDone = 0x00000002U;
constexpr std::uint32_t kStatusError = 0x00000004U;
constexpr std::uint32_t kStatusKeyHeld = 0x00000008U;
constexpr std::uint32_t kStatusKeySet = 0x000000f0U;
constexpr std::uint32_t kStatusKeySetShift = 4;
constexpr std::uint32_t kStatusPkHeld = 0x00000100U;
constexpr std::uint32_t kStatusQueued = 0x00000200U;
constexpr std::uint32_t kStatusWiping = 0x00000400U;
constexpr std::uint32_t kStatusPkSet = 0x0000f000U;
constexpr std::uint32_t kStatusPkSetShift = 12;
constexpr std::uint32_t kError = 0x18U;
constexpr std::uint32_t kErrorCode = 0x0000000fU;
constexpr std::uint32_t kErrorCodeShift = 0;
constexpr std::uint32_t kErrorCodeNone = 0U;
constexpr std::uint32_t kErrorCodeBusy = 1U;
constexpr std::uint32_t kErrorCodeBadSet = 2U;
constexpr std::uint32_t kErrorCodeNoKey = 3U;
constexpr std::uint32_t kErrorCodeBadKey = 4U;
constexpr std::uint32_t kErrorCodeDmaRead = 5U;
constexpr std::uint32_t kErrorCodeDmaWrite = 6U;
constexpr std::uint32_t kErrorCodeAborted = 7U;
constexpr std::uint32_t kErrorCodeUnsupported = 8U;
constexpr std::uint32_t kIrqEnable = 0x1cU;
constexpr std::uint32_t kIrqEnableDone = 0x00000001U;
constexpr std::uint32_t kIrqEnableError = 0x00000002U;
constexpr std::uint32_t kIrqStatus = 0x20U;
constexpr std::uint32_t kIrqStatusDone = 0x00000001U;
constexpr std::uint32_t kIrqStatusError = 0x00000002U;
constexpr std::uint32_t kComputeCycles = 0x24U;
constexpr std::uint32_t kTransferCycles = 0x28U;
constexpr std::uint32_t kFaultAddr = 0x2cU;
constexpr std::uint32_t kRandomAddr = 0x30U;
constexpr std::uint32_t kPkAddr = 0x34U;
constexpr std::uint32_t kSkAddr = 0x38U;
constexpr std::uint32_t kCtAddr = 0x3cU;
constexpr std::uint32_t kSsAddr = 0x40U;

inline const std::vector<Register>& table() {
  static const std::vector<Register> registers = {
    {"ID", 0x00, Access::RO, {
      {"MAGIC", 0, 32, {}},
    }},
    {"VERSION", 0x04, Access::RO, {
      {"MINOR", 0, 16, {}},
      {"MAJOR", 16, 16, {}},
    }},
    {"CAPABILITIES", 0x08, Access::RO, {
      {"SETS", 0, 12, {}},
      {"MASKED", 12, 1, {}},
      {"NONSTANDARD", 13, 1, {}},
      {"IO", 14, 2, {"BUFFERED", "DOUBLE", "EXTERNAL", "STREAMED"}},
      {"LANES", 16, 10, {}},
      {"LACKS", 26, 4, {}},
    }},
    {"CONFIG", 0x0c, Access::RW, {
      {"OPERATION", 0, 2, {"KEYGEN", "ENCAPS", "DECAPS", "LOAD_KEY"}},
      {"SET", 4, 4, {"FRODOKEM_640_AES", "FRODOKEM_640_SHAKE", "FRODOKEM_976_AES", "FRODOKEM_976_SHAKE", "FRODOKEM_1344_AES", "FRODOKEM_1344_SHAKE", "EFRODOKEM_640_AES", "EFRODOKEM_640_SHAKE", "EFRODOKEM_976_AES", "EFRODOKEM_976_SHAKE", "EFRODOKEM_1344_AES", "EFRODOKEM_1344_SHAKE"}},
      {"HELD_KEY", 8, 1, {}},
      {"KEEP_PK", 9, 1, {}},
      {"HELD_PK", 10, 1, {}},
      {"QUEUE", 11, 1, {}},
    }},
    {"COMMAND", 0x10, Access::WO, {
      {"START", 0, 1, {}},
      {"ABORT", 1, 1, {}},
      {"ZEROIZE", 2, 1, {}},
    }},
    {"STATUS", 0x14, Access::RO, {
      {"BUSY", 0, 1, {}},
      {"DONE", 1, 1, {}},
      {"ERROR", 2, 1, {}},
      {"KEY_HELD", 3, 1, {}},
      {"KEY_SET", 4, 4, {}},
      {"PK_HELD", 8, 1, {}},
      {"QUEUED", 9, 1, {}},
      {"WIPING", 10, 1, {}},
      {"PK_SET", 12, 4, {}},
    }},
    {"ERROR", 0x18, Access::RO, {
      {"CODE", 0, 4, {"NONE", "BUSY", "BAD_SET", "NO_KEY", "BAD_KEY", "DMA_READ", "DMA_WRITE", "ABORTED", "UNSUPPORTED"}},
    }},
    {"IRQ_ENABLE", 0x1c, Access::RW, {
      {"DONE", 0, 1, {}},
      {"ERROR", 1, 1, {}},
    }},
    {"IRQ_STATUS", 0x20, Access::W1C, {
      {"DONE", 0, 1, {}},
      {"ERROR", 1, 1, {}},
    }},
    {"COMPUTE_CYCLES", 0x24, Access::RO, {
      {"VALUE", 0, 32, {}},
    }},
    {"TRANSFER_CYCLES", 0x28, Access::RO, {
      {"VALUE", 0, 32, {}},
    }},
    {"FAULT_ADDR", 0x2c, Access::RO, {
      {"VALUE", 0, 32, {}},
    }},
    {"RANDOM_ADDR", 0x30, Access::RW, {
      {"VALUE", 0, 32, {}},
    }},
    {"PK_ADDR", 0x34, Access::RW, {
      {"VALUE", 0, 32, {}},
    }},
    {"SK_ADDR", 0x38, Access::RW, {
      {"VALUE", 0, 32, {}},
    }},
    {"CT_ADDR", 0x3c, Access::RW, {
      {"VALUE", 0, 32, {}},
    }},
    {"SS_ADDR", 0x40, Access::RW, {
      {"VALUE", 0, 32, {}},
    }},
  };
  return registers;
}

}  // namespace frodosim::reg
