// Follows the arguments of type `void **`, whose slots mean something different in each call.
#include <cuda.h>
#include <string.h>

#include "recorder.h"

static const char* slot_path(const char* path, size_t index) {
  return recorder_path("%s[%zu]", path, index);
}

// Logs the table's own address, and says whether it can be followed.
static bool enter(const char* path, void** table) {
  recorder_log_number(path, &table, sizeof table);
  return recorder_is_host(table);
}

Region os_handle(int type) {
  if (type == CU_MEM_HANDLE_TYPE_FABRIC) return linear(sizeof(CUmemFabricHandle));
  return linear(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR ? sizeof(int) : sizeof(void*));
}

Region pointer_attribute(int attribute) {
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return linear(8);
    case CU_POINTER_ATTRIBUTE_P2P_TOKENS:
      return linear(sizeof(CUDA_POINTER_ATTRIBUTE_P2P_TOKENS));
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return linear(4);
    default:
      return linear(0);
  }
}

// Every kernel takes an int, a pointer and a struct of 12 bytes.
void recorder_arguments(const char* path, void** table) {
  static const size_t sizes[] = {4, 8, 12};
  if (!enter(path, table)) return;
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    recorder_read(slot_path(path, i), table[i], linear(sizes[i]));
  }
}

void recorder_extra(const char* path, void** table) {
  if (!enter(path, table)) return;
  size_t buffer_slot = 0, size = 0;
  for (size_t i = 0;; i += 2) {
    recorder_log_number(slot_path(path, i), &table[i], sizeof *table);
    if (table[i] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer_slot = i + 1;
    } else if (table[i] == CU_LAUNCH_PARAM_BUFFER_SIZE) {
      recorder_read(slot_path(path, i + 1), table[i + 1], linear(sizeof size));
      if (recorder_is_host(table[i + 1])) memcpy(&size, table[i + 1], sizeof size);
    } else {
      break;
    }
  }
  if (buffer_slot) recorder_read(slot_path(path, buffer_slot), table[buffer_slot], linear(size));
}

void recorder_attributes(const char* path, void** table, size_t count, const void* attributes) {
  if (!enter(path, table)) return;
  for (size_t i = 0; i < count; i++) {
    recorder_write(slot_path(path, i), table[i], pointer_attribute(((const int*)attributes)[i]));
  }
}

void recorder_ranges(const char* path, void** table, size_t count, const size_t* sizes) {
  if (!recorder_is_host(table)) return;
  for (size_t i = 0; i < count; i++) recorder_write(slot_path(path, i), table[i], linear(sizes[i]));
}

typedef struct {
  uint64_t round;
  size_t count;
  const CUjit_option* keys;
  void** values;
} JitOptions;

// The linker writes to the options of cuLinkCreate for as long as it lives.
static JitOptions linker;

// Fills the log but for its last byte, and reports that in the size option.
static void write_log(const char* path, JitOptions options, size_t log) {
  for (size_t i = 0; i < options.count; i++) {
    if (options.keys[i] != options.keys[log] + 1) continue;
    unsigned size = (uintptr_t)options.values[i];
    size_t used = size ? size - 1 : 0;
    recorder_store_text(slot_path(path, log), options.values[log], used);
    recorder_store(slot_path(path, i), &options.values[i], sizeof(void*), used);
  }
}

static void write_results(const char* path, JitOptions options) {
  for (size_t i = 0; i < options.count; i++) {
    if (options.keys[i] == CU_JIT_WALL_TIME) {
      recorder_fill_float(slot_path(path, i), &options.values[i], sizeof(float));
    } else if (options.keys[i] == CU_JIT_INFO_LOG_BUFFER ||
               options.keys[i] == CU_JIT_ERROR_LOG_BUFFER) {
      write_log(path, options, i);
    }
  }
}

// A compilation that fails writes its logs too.
void recorder_jit(const char* path, void** table, size_t count, const void* keys) {
  if (!count || !enter(path, table)) return;
  for (size_t i = 0; i < count; i++) {
    bool is_float = ((const CUjit_option*)keys)[i] == CU_JIT_WALL_TIME;
    recorder_log_number(slot_path(path, i), &table[i], is_float ? sizeof(float) : sizeof *table);
  }
  write_results(path, (JitOptions){.count = count, .keys = keys, .values = table});
}

void recorder_keep_linker_options(size_t count, const void* keys, void** table) {
  linker = (JitOptions){recorder_round(), count, keys, table};
}

void recorder_write_linker_logs(void) {
  if (linker.round == recorder_round()) write_results("linker", linker);
}
