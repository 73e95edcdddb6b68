// An ordinary C program, for picolibc with its own start-up code and semihosting.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf back;

static int compare(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

int main(void) {
  int* squares = malloc(7 * sizeof(int));
  for (int i = 0; i < 7; i++) squares[i] = (i - 3) * (i - 4) * (i % 3 - 1);
  qsort(squares, 7, sizeof(int), compare);
  for (int i = 0; i < 7; i++) printf("%+04d ", squares[i]);
  free(squares);
  if (!setjmp(back)) longjmp(back, 1);
  printf("\n%s %.6f %llx %e\n", "printf", 355.0 / 113, 0x123456789abcdefULL / 7, 6.02e23);
  return 7;
}
