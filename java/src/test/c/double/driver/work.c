// Runs one piece of work. The lock is held on entry and exit, but not while bytes move.
#include "double.h"

Work work_clone(const Work* work) {
  Work clone = *work;
  if (work->payload) {
    clone.payload = memcpy(malloc(work->payload_size), work->payload, work->payload_size);
  }
  return clone;
}

static char* row(Region region, size_t y, size_t z) {
  return region.start + y * region.pitch + z * region.layer_pitch;
}

static void copy(const Work* work) {
  for (size_t z = 0; z < work->depth; z++) {
    for (size_t y = 0; y < work->height; y++) {
      memmove(row(work->to, y, z), row(work->from, y, z), work->width);
    }
  }
}

static void fill(const Work* work) {
  for (size_t y = 0; y < work->height; y++) {
    char* start = row(work->to, y, 0);
    if (work->value_size == 1) {
      memset(start, (int)work->value, work->width);
      continue;
    }
    for (size_t x = 0; x < work->width; x += work->value_size) {
      memcpy(start + x, &work->value, work->value_size);
    }
  }
}

// A synchronous copy may run on its caller's thread, and work that is queued meanwhile comes after.
static void move_whole(const Work* work) {
  static Mutex engine = MUTEX_INITIALIZER;
  mutex_lock(&engine);
  mutex_unlock(&lock);
  (work->type == COPY ? copy : fill)(work);
  mutex_unlock(&engine);
  mutex_lock(&lock);
}

// Waits for counters in host memory, and writes them.
static void signal_all(const Work* work) {
  const CUstreamBatchMemOpParams* batch = (const void*)work->payload;
  for (size_t i = 0; i < work->payload_size / sizeof *batch && !work->context->fault; i++) {
    atomic_uint* counter = (atomic_uint*)(uintptr_t)batch[i].waitValue.address;
    unsigned value = batch[i].waitValue.value;
    if (batch[i].operation == CU_STREAM_MEM_OP_WRITE_VALUE_32) *counter = value;
    while ((int)(*counter - value) < 0 && !work->context->fault) {
      mutex_unlock(&lock);
      sleep_millis(1);
      mutex_lock(&lock);
    }
  }
}

void work_run(Work* work) {
  CUresult fault = work->context ? work->context->fault : CUDA_SUCCESS;
  if (work->type == WAIT) {
    marker_wait(work->marker);
  } else if (work->type == SIGNALS) {
    signal_all(work);
  } else if (work->type == COPY || work->type == FILL) {
    if (!fault) move_whole(work);
  } else if (work->type == RELEASE) {
    user_object_release(work->data);
  } else if (work->type == FREE) {
    if (object_is(work->data, MEMORY)) memory_delete(work->data);
  } else if (work->type == KERNEL) {
    if (!fault) fault = kernel_run(work);
    if (fault) work->context->fault = fault;
  } else {
    mutex_unlock(&lock);
    // After a fault only the old kind of callback still runs, to be told about it.
    if (work->type == CALLBACK_WITH_STATUS) work->callback(work->stream, fault, work->data);
    if (work->type == HOST_FUNCTION && !fault) work->host_function(work->data);
    mutex_lock(&lock);
  }
  free(work->payload);
}
