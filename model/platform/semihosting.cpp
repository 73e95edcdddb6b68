#include "platform/semihosting.hpp"

#include <string_view>
#include <utility>

#include "platform/counter.hpp"

namespace frodosim::vp {
namespace {

// clang-format off
enum Service : Word {
  kSysOpen = 0x01, kSysClose = 0x02, kSysWriteC = 0x03, kSysWrite0 = 0x04, kSysWrite = 0x05,
  kSysRead = 0x06, kSysIsError = 0x08, kSysIsTty = 0x09, kSysSeek = 0x0a, kSysFlen = 0x0c,
  kSysClock = 0x10, kSysTime = 0x11, kSysErrno = 0x13, kSysGetCmdline = 0x15, kSysHeapInfo = 0x16,
  kSysExit = 0x18, kSysExitExtended = 0x20, kSysElapsed = 0x30, kSysTickFreq = 0x31,
};
// clang-format on
enum Handle : Word { kStdin = 1, kStdout, kStderr, kFeaturesFile };
constexpr Word kBadHandle = 9, kAccessDenied = 13, kBadAddress = 14;  // values of errno
constexpr Word kApplicationExit = 0x20026;

// A C library reads this file to learn that it can pass an exit code, and that there is a stderr.
constexpr std::string_view kFeatures = "SHFB\x03";

}  // namespace

Word Semihosting::call(Word operation, Word parameter, Cycle now) {
  const auto argument = [&](int index) { return memory_.read(parameter + 4 * index); };
  switch (operation) {
    case kSysOpen:
      return open(argument(0), argument(1), argument(2));
    case kSysClose:
      return 0;
    case kSysWriteC:
      return write(kStdout, parameter, 1);
    case kSysWrite0:
      while (const Word character = memory_.read(parameter++, 1)) host_.print(character);
      return 0;
    case kSysWrite:
      return write(argument(0), argument(1), argument(2));
    case kSysRead:
      return read(argument(0), argument(1), argument(2));
    case kSysIsError:
      return argument(0) >> 31;
    case kSysIsTty:
      return argument(0) != kFeaturesFile ? 1 : 0;
    case kSysSeek:
      if (argument(0) == kFeaturesFile) features_position_ = argument(1);
      return 0;
    case kSysFlen:
      return argument(0) == kFeaturesFile ? kFeatures.size() : 0;
    case kSysClock:
      return now * 100 / clock_hz_;
    case kSysTime:
      return now / clock_hz_;
    case kSysElapsed:
      memory_.write(parameter, half(now, false));
      memory_.write(parameter + 4, half(now, true));
      return 0;
    case kSysTickFreq:
      return clock_hz_;
    case kSysErrno:
      return errno_;
    case kSysGetCmdline:  // an empty one
      if (argument(1) == 0) return fail(kBadAddress);
      memory_.write(argument(0), 0, 1);
      memory_.write(parameter + 4, 0);
      return 0;
    case kSysHeapInfo: {  // the heap's base and limit, then the stack's
      Word place = argument(0);
      for (const Word offset : {Word{0}, spare_.bytes, spare_.bytes, Word{0}}) {
        memory_.write(std::exchange(place, place + 4), spare_.address + offset);
      }
      return 0;
    }
    case kSysExit:
      host_.exit(parameter == kApplicationExit ? 0 : 1);
      return 0;
    case kSysExitExtended:
      host_.exit(argument(0) == kApplicationExit ? argument(1) : 1);
      return 0;
    default:
      return fail(kAccessDenied);
  }
}

Word Semihosting::open(Word name, Word mode, Word length) {
  const auto* text = reinterpret_cast<const char*>(memory_.at(name, length));
  if (text == nullptr) return fail(kBadAddress);
  const std::string_view path(text, length);
  if (path == ":tt" && mode < 12) return kStdin + mode / 4;  // to read, to write or to append
  if (path != ":semihosting-features") return fail(kAccessDenied);
  features_position_ = 0;
  return kFeaturesFile;
}

// Both return the number of bytes that were not moved.
Word Semihosting::write(Word handle, Word address, Word length) {
  const auto* text = reinterpret_cast<const char*>(memory_.at(address, length));
  if (text == nullptr || (handle != kStdout && handle != kStderr)) {
    fail(text == nullptr ? kBadAddress : kBadHandle);
    return length;
  }
  host_.output.append(text, length);
  return 0;
}

Word Semihosting::read(Word handle, Word address, Word length) {
  for (; handle == kFeaturesFile && length > 0 && features_position_ < kFeatures.size(); --length) {
    memory_.write(address++, kFeatures[features_position_++], 1);
  }
  return length;
}

Word Semihosting::fail(Word error) {
  errno_ = error;
  return ~Word{0};
}

}  // namespace frodosim::vp
