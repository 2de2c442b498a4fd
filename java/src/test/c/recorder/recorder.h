// What the generated functions of the recording libraries are made of.
//
// A test and the recorder share the file that CUDA_RECORDER_FILE names. In it the test leaves
// presets, a line each, and the recorder leaves its log:
//
//   cuMemFree_v2 return 2    preset: that call fails with 2; the symbol * stands for every call
//   cuCtxGetFlags flags 0    preset: the value of an output, in hex
//   * scribble 1             preset: a call that fails overwrites its outputs all the same
//   * captured 1             preset: a host function runs on each cuGraphLaunch, and not at once
//
//   cufftPlanMany n< c       preset for a maths library: log 12 bytes behind this parameter
//   cufftCreate handle> 0700 preset for a maths library: store these bytes there, even on failure
//   cufftCreate return> 05   preset for a maths library: the first bytes of the result
//
//   call cuMemAlloc_v2       log: a call begins
//   in bytesize 0x...        log: a number, in two digits for each byte of its C type
//   out dstHost* @0:6a07     log: the memory behind a pointer, as runs of offset and bytes
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Numbers that the recorder makes up start with these bits, so none is an address in the process.
#define INVENTED 0x7d00000000000000u
// The size of an element of any CUDA array.
#define ARRAY_ELEMENT_BYTES 4
// CUDA refuses a negative count, and so touches nothing.
#define COUNT(count) ((count) > 0 ? (size_t)(count) : 0)

// The bytes that a call touches. A pitch or a slice height of 0 means tightly packed.
typedef struct {
  size_t x, width, y, height, pitch, z, depth, slice_height;
} Region;

static inline Region rows(size_t pitch, size_t width, size_t height) {
  return (Region){.width = width, .height = height, .pitch = pitch, .depth = 1};
}

static inline Region linear(size_t bytes) { return rows(bytes, bytes, 1); }

static inline Region only_if(bool used, Region region) { return used ? region : linear(0); }

static inline size_t at_most(size_t limit, size_t count) { return count < limit ? count : limit; }

// A device attribute's value shows which attribute was asked for.
static inline int attribute_value(int attribute) { return 0x0a770000 ^ attribute; }

// journal.c: the file that is shared with the test.
void recorder_begin(const char* symbol);
int recorder_end(void);
bool recorder_succeeds(void);
bool recorder_fills_outputs(void);
bool recorder_preset(const char* path, uint64_t* value);
const char* recorder_preset_text(const char* path);
uint64_t recorder_round(void);
void recorder_print(const char* format, ...) __attribute__((format(printf, 1, 2)));
const char* recorder_path(const char* format, ...) __attribute__((format(printf, 1, 2)));

// values.c: numbers, text and memory.
bool recorder_is_host(const void* address);
void recorder_log_number(const char* path, const void* value, size_t size);
void recorder_log_bytes(const char* path, const void* value, size_t size);
void recorder_log_text(const char* path, const char* text);
void recorder_fill_number(const char* path, void* value, size_t size);
void recorder_fill_float(const char* path, void* value, size_t size);
void recorder_fill_bytes(const char* path, void* value, size_t size);
void recorder_store(const char* path, void* value, size_t size, uint64_t number);
void recorder_store_text(const char* path, char* buffer, size_t size);
void recorder_answer(const char* path, int* output, int number);
void recorder_read(const char* path, const void* address, Region region);
void recorder_write(const char* path, void* address, Region region);
void recorder_name(const char* path, char* buffer, int size);
void recorder_constant_text(const char* path, const char** text);

// tables.c: the arguments of type `void **`, and sizes that depend on an enum.
Region os_handle(int type);
Region pointer_attribute(int attribute);
void recorder_arguments(const char* path, void** table);
void recorder_extra(const char* path, void** table);
void recorder_attributes(const char* path, void** table, size_t count, const void* attributes);
void recorder_ranges(const char* path, void** table, size_t count, const size_t* sizes);
void recorder_jit(const char* path, void** table, size_t count, const void* keys);
void recorder_keep_linker_options(size_t count, const void* keys, void** table);
void recorder_write_linker_logs(void);

// plain.c: the maths libraries. Each parameter is passed as an ARGUMENT, and NULL ends them.
#define ARGUMENT(name) #name, &name, sizeof name
void recorder_call(const char* symbol, void* result, size_t result_size, ...);

// callbacks.c
void recorder_run_host_function(void (*function)(void*), void* data);
void recorder_run_stream_callback(void* callback, void* data);
void recorder_ask_size(size_t (*callback)(int));
void recorder_keep_host_node(const void* parameters);
void recorder_get_host_node(void* parameters);
void recorder_run_host_node(void);
