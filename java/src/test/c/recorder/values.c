// Logs inputs and invents outputs. An output depends on its path alone, so every run agrees on it.
#include <inttypes.h>
#include <string.h>

#include "recorder.h"

static uint64_t hash(const char* path, size_t position) {
  uint64_t state = 0xcbf29ce484222325u + position;
  for (; *path; path++) state = (state ^ (unsigned char)*path) * 0x100000001b3u;
  return (state ^ state >> 32) * 0x9e3779b97f4a7c15u >> 16;
}

// Null with a small offset, and the invented addresses of device memory, are never followed.
bool recorder_is_host(const void* address) {
  return (uintptr_t)address >= 1u << 16 && (uintptr_t)address < (uintptr_t)1 << 48;
}

static void print_number(const char* direction, const char* path, const void* value, size_t size) {
  uint64_t number = 0;
  memcpy(&number, value, at_most(sizeof number, size));
  recorder_print("%s %s 0x%0*" PRIx64 "\n", direction, path, (int)size * 2, number);
}

static void print_run(const unsigned char* base, size_t start, size_t length) {
  recorder_print("@%zu:", start);
  for (size_t i = start; i < start + length; i++) recorder_print("%02x", base[i]);
}

static void visit(const char* path, unsigned char* base, Region region, bool writing) {
  if (!recorder_is_host(base) || !region.width || !region.height || !region.depth) return;
  size_t pitch = region.pitch ? region.pitch : region.x + region.width;
  size_t slice_height = region.slice_height ? region.slice_height : region.y + region.height;
  recorder_print("%s %s* ", writing ? "out" : "in", path);
  for (size_t z = 0; z < region.depth; z++) {
    for (size_t y = 0; y < region.height; y++) {
      size_t start = ((region.z + z) * slice_height + region.y + y) * pitch + region.x;
      for (size_t x = 0; writing && x < region.width; x++) {
        base[start + x] = hash(path, start + x) | 0x80;
      }
      print_run(base, start, region.width);
    }
  }
  recorder_print("\n");
}

void recorder_log_number(const char* path, const void* value, size_t size) {
  print_number("in", path, value, size);
}

void recorder_log_bytes(const char* path, const void* value, size_t size) {
  visit(path, (unsigned char*)value, linear(size), false);
}

void recorder_log_text(const char* path, const char* text) {
  recorder_read(path, text, linear(recorder_is_host(text) ? strlen(text) + 1 : 0));
}

void recorder_store(const char* path, void* value, size_t size, uint64_t number) {
  recorder_preset(path, &number);
  memcpy(value, &number, at_most(sizeof number, size));
  print_number("out", path, value, size);
}

// The top bit of a 32-bit number is set, to show up a wrong sign extension.
void recorder_fill_number(const char* path, void* value, size_t size) {
  recorder_store(path, value, size, INVENTED | hash(path, 0) | 0x80000001u);
}

// Each float has a fraction, to show up a conversion to an integer.
void recorder_fill_float(const char* path, void* value, size_t size) {
  recorder_store(path, value, size, 0x42000001u | (hash(path, 0) & 0x7fffff));
}

void recorder_fill_bytes(const char* path, void* value, size_t size) {
  visit(path, value, linear(size), true);
}

void recorder_answer(const char* path, int* output, int number) {
  if (output) recorder_store(path, output, sizeof *output, (unsigned)number);
}

void recorder_read(const char* path, const void* address, Region region) {
  recorder_log_number(path, &address, sizeof address);
  visit(path, (unsigned char*)address, region, false);
}

void recorder_write(const char* path, void* address, Region region) {
  recorder_log_number(path, &address, sizeof address);
  if (recorder_succeeds()) visit(path, address, region, true);
}

void recorder_store_text(const char* path, char* buffer, size_t size) {
  if (!recorder_is_host(buffer) || !size) return;
  for (size_t i = 0; i + 1 < size; i++) buffer[i] = 'a' + hash(path, i) % 26;
  buffer[size - 1] = '\0';
  recorder_print("out %s* ", path);
  print_run((unsigned char*)buffer, 0, size);
  recorder_print("\n");
}

void recorder_name(const char* path, char* buffer, int size) {
  const size_t longest = 256;
  if (recorder_fills_outputs()) recorder_store_text(path, buffer, at_most(longest, COUNT(size)));
}

// As in CUDA, an unknown error code gives null.
void recorder_constant_text(const char* path, const char** text) {
  static char constant[20];
  if (recorder_succeeds()) recorder_store_text(path, constant, sizeof constant);
  *text = recorder_succeeds() ? constant : NULL;
}
