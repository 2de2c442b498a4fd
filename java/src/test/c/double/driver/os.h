// The few services that differ between POSIX and Windows.
#ifndef DOUBLE_OS_H
#define DOUBLE_OS_H

#include <stddef.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>

typedef SRWLOCK Mutex;
typedef CONDITION_VARIABLE Condition;
#define MUTEX_INITIALIZER SRWLOCK_INIT
#define THREAD_MAIN(name, argument) static DWORD WINAPI name(void* argument)

static inline void mutex_lock(Mutex* mutex) { AcquireSRWLockExclusive(mutex); }
static inline void mutex_unlock(Mutex* mutex) { ReleaseSRWLockExclusive(mutex); }
static inline void condition_init(Condition* condition) { InitializeConditionVariable(condition); }
static inline void condition_wake(Condition* condition) { WakeAllConditionVariable(condition); }
static inline void condition_wait(Condition* condition, Mutex* mutex) {
  SleepConditionVariableSRW(condition, mutex, INFINITE, 0);
}
static inline void thread_start(LPTHREAD_START_ROUTINE run, void* argument) {
  HANDLE thread = CreateThread(NULL, 0, run, argument, 0, NULL);
  if (!thread) abort();
  CloseHandle(thread);
}
static inline void sleep_millis(unsigned millis) { Sleep(millis); }
static inline double now_millis(void) { return (double)GetTickCount64(); }
static inline void* pages_map(size_t size) {
  return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}
static inline void pages_unmap(void* pages, size_t size) {
  (void)size;
  VirtualFree(pages, 0, MEM_RELEASE);
}
static inline long long malloc_bytes(void) { return -1; }

#else
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <time.h>

typedef pthread_mutex_t Mutex;
typedef pthread_cond_t Condition;
#define MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define THREAD_MAIN(name, argument) static void* name(void* argument)

static inline void mutex_lock(Mutex* mutex) { pthread_mutex_lock(mutex); }
static inline void mutex_unlock(Mutex* mutex) { pthread_mutex_unlock(mutex); }
static inline void condition_init(Condition* condition) { pthread_cond_init(condition, NULL); }
static inline void condition_wake(Condition* condition) { pthread_cond_broadcast(condition); }
static inline void condition_wait(Condition* condition, Mutex* mutex) {
  pthread_cond_wait(condition, mutex);
}
static inline void thread_start(void* (*run)(void*), void* argument) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, run, argument)) abort();
  pthread_detach(thread);
}
static inline void sleep_millis(unsigned millis) {
  struct timespec left = {millis / 1000, millis % 1000 * 1000000L};
  while (nanosleep(&left, &left)) continue;
}
static inline double now_millis(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}
// Untouched pages cost nothing, so that a small machine can hand out many GiB.
static inline void* pages_map(size_t size) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void* pages = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
  return pages == MAP_FAILED ? NULL : pages;
}
static inline void pages_unmap(void* pages, size_t size) { munmap(pages, size); }
// What the whole process has from malloc and has not freed.
static inline long long malloc_bytes(void) {
#if __GLIBC_PREREQ(2, 33)
  struct mallinfo2 heap = mallinfo2();
#else
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"  // Zig has new headers for an old glibc.
  struct mallinfo heap = mallinfo();
#endif
  return (long long)heap.uordblks + (long long)heap.hblkhd;
}
#endif

#endif
