// Contexts, and each thread's stack of them.
#include "double.h"

enum { MAX_DEPTH = 32 };

// Slot 0 stays empty: it is the current context of a thread that has none.
static _Thread_local CUcontext stack[MAX_DEPTH];
static _Thread_local int depth;
static CUcontext primaries[MAX_DEVICES];

CUcontext context_current(void) { return stack[depth]; }

CUresult context_status(void) {
  CUcontext context = context_current();
  REQUIRE(context, CUDA_ERROR_INVALID_CONTEXT);
  return context->active ? context->fault : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

static void activate(CUcontext context) {
  context->active = true;
  context->fault = CUDA_SUCCESS;
  context->legacy_stream = stream_new(context, CU_STREAM_DEFAULT, 0);
  context->per_thread_stream = stream_new(context, CU_STREAM_DEFAULT, 0);
}

// Everything made in the context goes with it, registrations of host memory included.
static void deactivate(CUcontext context) {
  if (!context->active) return;
  streams_drain(context);
  context->active = false;
  for (Kind kind = 0; kind < KINDS; kind++) {
    for (Object *object = object_first(kind), *next; object; object = next) {
      next = object->next;
      if (object->owner != context) continue;
      if (kind == MEMORY) memory_delete((Memory*)object);
      if (kind == STREAM) stream_delete((CUstream)object);
      if (kind == MODULE) module_delete((CUmodule)object);
      if (kind == EVENT) object_delete(object);
    }
  }
}

static CUcontext context_new(CUdevice device) {
  CUcontext context = object_new(GPU_CONTEXT, sizeof *context, NULL);
  context->device = device;
  return context;
}

static CUresult push(CUcontext context) {
  REQUIRE(depth + 1 < MAX_DEPTH, CUDA_ERROR_OUT_OF_MEMORY);
  stack[++depth] = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device) {
  ENTER();
  VALID(context);
  TRY(device_check(device));
  *context = context_new(device);
  (*context)->flags = flags;
  activate(*context);
  return push(*context);
}

CUresult cuCtxDestroy(CUcontext context) {
  ENTER();
  VALID(context);
  REQUIRE(object_is(context, GPU_CONTEXT) && !context->primary, CUDA_ERROR_INVALID_CONTEXT);
  deactivate(context);
  object_delete(context);
  if (context == context_current()) depth--;
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  ENTER();
  VALID(context);
  return push(context);
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  ENTER();
  REQUIRE(depth, CUDA_ERROR_INVALID_CONTEXT);
  if (context) *context = context_current();
  depth--;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  ENTER();
  if (depth) depth--;
  return context ? push(context) : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  ENTER();
  VALID(context);
  *context = context_current();
  return CUDA_SUCCESS;
}

// For the queries that still answer after a kernel's fault.
static CUresult check_active(CUcontext context) {
  REQUIRE(context, CUDA_ERROR_INVALID_CONTEXT);
  return context->active ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  ENTER();
  VALID(id);
  if (!context) context = context_current();
  TRY(check_active(context));
  // A primary context keeps its handle over a reset, but gets new streams and so a new id.
  *id = context->legacy_stream->object.id;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice* device) {
  ENTER();
  VALID(device);
  TRY(check_active(context_current()));
  *device = context_current()->device;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetFlags(unsigned* flags) {
  ENTER_CONTEXT();
  VALID(flags);
  *flags = context_current()->flags;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  ENTER_CONTEXT();
  VALID((unsigned)limit < CU_LIMIT_MAX);
  context_current()->limits[limit] = value;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  ENTER_CONTEXT();
  VALID(value && (unsigned)limit < CU_LIMIT_MAX);
  *value = context_current()->limits[limit];
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
  ENTER_CONTEXT();
  FOR_EACH(CUstream, stream, STREAM) {
    if (stream->object.owner == context_current()) TRY(capture_forbid(stream));
  }
  streams_drain(context_current());
  return context_status();
}

// A stream that follows all others. It goes with its context, like any other.
static CUresult follow_everything(CUcontext context, CUstream* follower) {
  static CUstream followers[MAX_DEVICES];
  static unsigned long long ids[MAX_DEVICES];
  ENTER_CONTEXT();
  REQUIRE(context == context_current() && context->primary, CUDA_ERROR_NOT_SUPPORTED);
  CUstream* own = &followers[context->device];
  if (!*own || !(*own)->object.live || (*own)->object.id != ids[context->device]) {
    *own = stream_new(context, CU_STREAM_NON_BLOCKING, 0);
    ids[context->device] = (*own)->object.id;
  }
  FOR_EACH(CUstream, stream, STREAM) {
    if (stream->object.owner != context || stream == *own) continue;
    TRY(capture_forbid(stream));
    Marker end = queue_end(stream->queue);
    if (!marker_reached(end)) queue_push((*own)->queue, (Work){.type = WAIT, .marker = end});
  }
  *follower = *own;
  return CUDA_SUCCESS;
}

CUresult cuCtxRecordEvent(CUcontext context, CUevent event) {
  CUstream follower;
  TRY(follow_everything(context, &follower));
  return cuEventRecord(event, follower);
}

static CUcontext primary_of(CUdevice device) {
  if (!primaries[device]) {
    primaries[device] = context_new(device);
    primaries[device]->primary = true;
  }
  return primaries[device];
}

#define ENTER_PRIMARY(device) \
  ENTER();                    \
  TRY(device_check(device));  \
  CUcontext primary = primary_of(device)

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  ENTER_PRIMARY(device);
  VALID(context);
  if (!primary->active) activate(primary);
  primary->retains++;
  *context = primary;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  ENTER_PRIMARY(device);
  REQUIRE(primary->retains, CUDA_ERROR_INVALID_CONTEXT);
  if (--primary->retains == 0) deactivate(primary);
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  ENTER_PRIMARY(device);
  deactivate(primary);
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  ENTER_PRIMARY(device);
  primary->flags = flags;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* active) {
  ENTER_PRIMARY(device);
  VALID(flags && active);
  *flags = primary->flags;
  *active = primary->active;
  return CUDA_SUCCESS;
}
