// The functions of string.h, a byte at a time. They are weak, so that a program can bring its own.
#include "string.h"

#define REPLACEABLE __attribute__((weak, used))

REPLACEABLE void* memcpy(void* to, const void* from, size_t count) {
  for (size_t i = 0; i < count; i++) ((char*)to)[i] = ((const char*)from)[i];
  return to;
}

REPLACEABLE void* memmove(void* to, const void* from, size_t count) {
  if (to < from) {
    for (size_t i = 0; i < count; i++) ((char*)to)[i] = ((const char*)from)[i];
  } else {
    while (count--) ((char*)to)[count] = ((const char*)from)[count];
  }
  return to;
}

REPLACEABLE void* memset(void* to, int value, size_t count) {
  for (size_t i = 0; i < count; i++) ((char*)to)[i] = (char)value;
  return to;
}

REPLACEABLE int memcmp(const void* a, const void* b, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const int difference = ((const unsigned char*)a)[i] - ((const unsigned char*)b)[i];
    if (difference) return difference;
  }
  return 0;
}
