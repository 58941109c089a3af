// Does one thing, named by the first letter of its argument.
#include <stdint.h>

static long linux_call(long number, long first, long second, long third, long fourth) {
  register long a0 __asm__("a0") = first, a1 __asm__("a1") = second, a2 __asm__("a2") = third;
  register long a3 __asm__("a3") = fourth, a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a7) : "memory");
  return a0;
}

static const char kText[] = "0123456789";
static volatile char far_apart[400 << 20];

__attribute__((noinline)) static long recurse(long depth) {
  volatile long frame[32] = {depth};
  return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

// The cycles of one step round a ring of pointers.
static long chase(long bytes) {
  char* volatile* at = (char* volatile*)((uintptr_t)(far_apart + 4096) & -4096);
  char* const first = (char*)at;
  for (long offset = 0; offset < bytes; offset += 256) at[offset / 8] = first + (offset + 256) % bytes;
  long start = 0, end = 0;
  for (int pass = 0; pass < 3; ++pass) {
    __asm__ volatile("rdcycle %0" : "=r"(start));
#pragma unroll 16
    for (long step = 0; step < 32768; ++step) at = (char* volatile*)*at;
    __asm__ volatile("rdcycle %0" : "=r"(end));
  }
  return (end - start + 16384) / 32768;
}

__attribute__((used, noinline)) static long probe(char** stack) {
  switch (stack[2][0]) {
    case '1':
      return chase(4096);
    case '2':
      return chase(256 << 10);
    case '3':
      return chase(8 << 20);
    case 'b':
      __builtin_debugtrap();
      return 0;
    case 'c':
      return linux_call(999, 0, 0, 0, 0);
    case 'e':
      for (;;) __asm__ volatile("");
    case 'f':
      return -linux_call(64, 1, 8, 10, 0);
    case 'i':
      __asm__ volatile(".word 0xffffffff");
      return 0;
    case 'j':
      return ((long (*)(void))0x4000)();
    case 'l':
      return *(volatile long*)0xdead0000beef;
    case 'm': {
      volatile char* page = (char*)linux_call(222, 0, 4096, 3, 0x22);
      *page = 1;
      linux_call(215, (long)page, 4096, 0, 0);
      return *page;
    }
    case 'o':
      for (;;) linux_call(64, 1, (long)kText, 10, 0);
    case 'r':
      return recurse(0);
    case 's':
      return *(volatile char*)kText = 1;
    case 't':
      for (int i = 0; i < 400; ++i) far_apart[i << 20] = 1;
      return 42;
    default:
      __asm__ volatile("wfi");
      return 0;
  }
}

__attribute__((naked)) void _start(void) { __asm__("mv a0, sp\n call probe\n li a7, 93\n ecall"); }
