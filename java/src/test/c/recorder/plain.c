// The body of every function of the maths libraries. It does only what the presets tell it.
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "recorder.h"

static void store_hex(unsigned char* place, const char* hex, size_t most) {
  for (size_t i = 0; i < most && hex[2 * i] != '\n'; i++) {
    place[i] = strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
  }
}

static void follow(const char* name, void* address) {
  if (!recorder_is_host(address)) return;
  const char* size = recorder_preset_text(recorder_path("%s<", name));
  if (size) recorder_log_bytes(name, address, strtoull(size, NULL, 16));
  const char* bytes = recorder_preset_text(recorder_path("%s>", name));
  if (bytes) store_hex(address, bytes, SIZE_MAX);
}

void recorder_call(const char* symbol, void* result, size_t result_size, ...) {
  recorder_begin(symbol);
  va_list arguments;
  va_start(arguments, result_size);
  for (const char* name; (name = va_arg(arguments, const char*));) {
    const void* value = va_arg(arguments, const void*);
    size_t size = va_arg(arguments, size_t);
    if (size > sizeof(void*)) {
      recorder_log_bytes(name, value, size);
    } else {
      recorder_log_number(name, value, size);
      if (size == sizeof(void*)) follow(name, *(void* const*)value);
    }
  }
  va_end(arguments);
  if (!result) return;
  memset(result, 0, result_size);
  const char* bytes = recorder_preset_text("return>");
  if (bytes) store_hex(result, bytes, result_size);
}
