//===- Linux.h - The little that the runtime needs of the system ----------===//
//
// Declared here, not included, so that the runtime compiles for x86-64 and
// AArch64 on a machine that has the headers of only one. Both are LP64, and
// glibc and musl agree on all of it.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_RUNTIME_CPU_LINUX_H
#define LOGOS_LIB_RUNTIME_CPU_LINUX_H

#include <stddef.h>
#include <stdint.h>

typedef unsigned long Thread;
/// A set of signals, or of processors.
typedef struct {
  uint64_t words[16];
} Bits;

int pthread_create(Thread *, const void *, void *(*)(void *), void *);
int pthread_join(Thread, void **);
int pthread_atfork(void (*)(void), void (*)(void), void (*)(void));
int pthread_sigmask(int, const Bits *, Bits *);
int sigfillset(Bits *);
int sched_getaffinity(int, size_t, Bits *);
int getpid(void);
int sched_yield(void);
long syscall(long, ...);
void *malloc(size_t);
void *calloc(size_t, size_t);
void free(void *);
void abort(void);
int atexit(void (*)(void));
void *memcpy(void *, const void *, size_t);
void *dlsym(void *, const char *);
int snprintf(char *, size_t, const char *, ...);
size_t strlen(const char *);
int usleep(unsigned);
char *getenv(const char *);
unsigned long getauxval(unsigned long);

enum {
  kSetSignalMask = 2,
  kFutexWait = 128,
  kFutexWake = 129,
#ifdef __x86_64__
  kFutexCall = 202,
#else
  kFutexCall = 98,
#endif
};

#endif // LOGOS_LIB_RUNTIME_CPU_LINUX_H
