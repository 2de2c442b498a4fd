// Modules, their functions and the linker. Nothing is compiled: kernels.c has the kernels.
#include "control.h"

struct CUmod_st {
  Object object;
};

typedef struct {
  char* text;
  // The option's value: the capacity goes in, and the length comes out.
  void** size;
  size_t capacity;
} Log;

typedef struct {
  Log info, errors;
  void** wall_time;
} Outputs;

struct CUlinkState_st {
  Object object;
  // These stay in the caller's memory, and are written by later calls.
  Outputs outputs;
  int inputs;
  char image[32];
};

static const char ELF_MAGIC[] = "\177ELF", FATBIN_MAGIC[] = "\x50\xED\x55\xBA";

// An image is a binary, or text with a version directive and no byte-order mark.
static CUresult image_check(const void* image) {
  VALID(image);
  if (!strncmp(image, ELF_MAGIC, 4) || !strncmp(image, FATBIN_MAGIC, 4)) return CUDA_SUCCESS;
  bool is_ptx = strstr(image, ".version") && strncmp(image, "\xEF\xBB\xBF", 3);
  REQUIRE(is_ptx, CUDA_ERROR_INVALID_PTX);
  // PTX 8 came with CUDA 12, and PTX 9 with CUDA 13.
  int newest = control_setting("JCUDA_DOUBLE_DRIVER_VERSION", 13000) / 1000 - 4;
  int version = atoi(strstr(image, ".version") + strlen(".version"));
  return version > newest ? CUDA_ERROR_UNSUPPORTED_PTX_VERSION : CUDA_SUCCESS;
}

static CUresult file_check(const char* path) {
  VALID(path);
  FILE* file = fopen(path, "rb");
  REQUIRE(file, CUDA_ERROR_FILE_NOT_FOUND);
  char head[4096] = "";
  size_t length = fread(head, 1, sizeof head - 1, file);
  fclose(file);
  return length ? image_check(head) : CUDA_ERROR_INVALID_IMAGE;
}

static Outputs find_outputs(unsigned count, const CUjit_option* options, void** values) {
  Outputs found = {.wall_time = NULL};
  for (unsigned i = 0; i < count; i++) {
    Log* log = options[i] <= CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES ? &found.info : &found.errors;
    if (options[i] == CU_JIT_WALL_TIME) found.wall_time = &values[i];
    if (options[i] == CU_JIT_INFO_LOG_BUFFER || options[i] == CU_JIT_ERROR_LOG_BUFFER) {
      log->text = values[i];
    }
    if (options[i] == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES ||
        options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) {
      log->size = &values[i];
      log->capacity = (unsigned)(uintptr_t)values[i];
    }
  }
  return found;
}

static void write_log(Log log, const char* text) {
  if (!log.text || !log.capacity) return;
  snprintf(log.text, log.capacity, "%s", text);
  *log.size = (void*)strlen(log.text);
}

static CUresult report(Outputs outputs, CUresult status, const char* info) {
  const float millis = 1.5f;
  if (outputs.wall_time) memcpy(outputs.wall_time, &millis, sizeof millis);
  write_log(outputs.info, status ? "" : info);
  write_log(outputs.errors, status ? "error: this is no PTX" : "");
  return status;
}

static CUresult load(CUmodule* module, CUresult image_status) {
  VALID(module);
  TRY(image_status);
  // Loading waits for the device, as the real driver's may.
  streams_drain(context_current());
  *module = object_new(MODULE, sizeof **module, context_current());
  return CUDA_SUCCESS;
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  ENTER_CONTEXT();
  return load(module, file_check(path));
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  ENTER_CONTEXT();
  return load(module, image_check(image));
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
  ENTER_CONTEXT();
  return report(find_outputs(count, options, values), load(module, image_check(image)),
                "info: loaded");
}

void module_delete(CUmodule module) {
  FOR_EACH(CUfunction, function, FUNCTION) {
    if (function->module != module) continue;
    free(function->name);
    object_delete(function);
  }
  object_delete(module);
}

CUresult cuModuleUnload(CUmodule module) {
  ENTER_CONTEXT();
  HANDLE(module, MODULE);
  streams_drain(context_current());
  module_delete(module);
  return CUDA_SUCCESS;
}

// Every module has a function of every name, except the names that start with "missing".
CUresult cuModuleGetFunction(CUfunction* found, CUmodule module, const char* name) {
  ENTER_CONTEXT();
  VALID(found && name);
  HANDLE(module, MODULE);
  REQUIRE(strncmp(name, "missing", strlen("missing")), CUDA_ERROR_NOT_FOUND);
  CUfunction function = object_new(FUNCTION, sizeof *function, NULL);
  function->module = module;
  function->name = strcpy(malloc(strlen(name) + 1), name);
  kernel_choose(function);
  *found = function;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* size, CUmodule module, const char* name) {
  if (address && control_is_command(name)) {
    *address = 0;
    return control_run(name, size);
  }
  ENTER_CONTEXT();
  HANDLE(module, MODULE);
  return CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncGetName(const char** name, CUfunction function) {
  ENTER();
  VALID(name);
  HANDLE(function, FUNCTION);
  *name = function->name;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t* offset, size_t* size) {
  ENTER();
  HANDLE(function, FUNCTION);
  VALID(offset && index < function->parameter_count);
  *offset = function->offsets[index];
  if (size) *size = function->sizes[index];
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  ENTER();
  HANDLE(function, FUNCTION);
  VALID(value);
  *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
  return CUDA_SUCCESS;
}

CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* state) {
  ENTER_CONTEXT();
  VALID(state);
  *state = object_new(LINKER, sizeof **state, NULL);
  (*state)->outputs = find_outputs(count, options, values);
  return CUDA_SUCCESS;
}

static CUresult add_input(CUlinkState state, CUresult input_status) {
  state->inputs += !input_status;
  return report(state->outputs, input_status, "info: added");
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, size_t size,
                       const char* name, unsigned count, CUjit_option* options, void** values) {
  ENTER_CONTEXT();
  HANDLE(state, LINKER);
  VALID((unsigned)type < CU_JIT_NUM_INPUT_TYPES && data && size);
  char* copy = memcpy(calloc(1, size + 1), data, size);
  CUresult status = image_check(copy);
  free(copy);
  return add_input(state, report(find_outputs(count, options, values), status, name ? name : ""));
}

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path, unsigned count,
                       CUjit_option* options, void** values) {
  ENTER_CONTEXT();
  HANDLE(state, LINKER);
  VALID((unsigned)type < CU_JIT_NUM_INPUT_TYPES);
  return add_input(state, report(find_outputs(count, options, values), file_check(path), path));
}

CUresult cuLinkComplete(CUlinkState state, void** image, size_t* size) {
  ENTER_CONTEXT();
  HANDLE(state, LINKER);
  VALID(image && state->inputs);
  *image = strcpy(state->image, ELF_MAGIC);
  if (size) *size = sizeof state->image;
  return report(state->outputs, CUDA_SUCCESS, "info: linked");
}

CUresult cuLinkDestroy(CUlinkState state) {
  ENTER();
  HANDLE(state, LINKER);
  object_delete(state);
  return CUDA_SUCCESS;
}
