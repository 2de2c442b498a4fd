// The plain C contender. It mirrors Workloads.java, and exits when a result is wrong.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LARGEST_COPY = 256 << 20, PROGRAM_BYTES = 64 << 20 };

// If it is set, it runs untimed after each timed batch.
extern void (*plain_between_batches)(void);

void require(bool condition, const char* otherwise);

// The backend is "gpu" or "test-driver". The capacity is that of the largest copy.
void plain_open(const char* ptx_file, const char* backend, size_t capacity, bool pinned);

// Answers a request of tools/bench/worker.py, and returns the number of figures.
int plain_answer(const char* line, double figures[2]);

// A whole program, which the caller times from outside the process.
void plain_program(void);
