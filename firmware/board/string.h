// The four functions that a freestanding C compiler may call. There is no C library here.
#ifndef BOARD_STRING_H
#define BOARD_STRING_H

#include <stddef.h>

void* memcpy(void* to, const void* from, size_t count);
void* memmove(void* to, const void* from, size_t count);
void* memset(void* to, int value, size_t count);
int memcmp(const void* a, const void* b, size_t count);

#endif
