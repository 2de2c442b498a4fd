// Calls back as CUDA does: on a thread of its own, except for the occupancy callback.
#include <cuda.h>
#include <pthread.h>
#include <stdlib.h>

#include "recorder.h"

typedef struct {
  CUhostFn function;
  CUstreamCallback stream_callback;
  void* data;
} Callback;

// Every graph consists of the host node that was last added or changed in this round.
static CUDA_HOST_NODE_PARAMS host_node;
static uint64_t host_node_round;

static void* call(void* argument) {
  const Callback* callback = argument;
  if (callback->function) callback->function(callback->data);
  if (callback->stream_callback) {
    callback->stream_callback(NULL, CUDA_ERROR_LAUNCH_FAILED, callback->data);
  }
  return NULL;
}

static void call_on_new_thread(Callback callback) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, call, &callback)) abort();
  pthread_join(thread, NULL);
}

void recorder_run_host_function(void (*function)(void*), void* data) {
  uint64_t captured;
  if (recorder_preset("captured", &captured)) {
    recorder_keep_host_node(&(CUDA_HOST_NODE_PARAMS){function, data});
  } else {
    call_on_new_thread((Callback){.function = function, .data = data});
  }
}

void recorder_run_stream_callback(void* callback, void* data) {
  call_on_new_thread((Callback){.stream_callback = (CUstreamCallback)callback, .data = data});
}

void recorder_ask_size(size_t (*callback)(int)) {
  for (int threads = 32; callback && threads <= 64; threads += 32) {
    size_t size = callback(threads);
    recorder_log_number(recorder_path("sizeFor%d", threads), &size, sizeof size);
  }
}

void recorder_keep_host_node(const void* parameters) {
  if (!parameters) return;
  host_node = *(const CUDA_HOST_NODE_PARAMS*)parameters;
  host_node_round = recorder_round();
}

void recorder_get_host_node(void* parameters) {
  if (host_node_round == recorder_round()) *(CUDA_HOST_NODE_PARAMS*)parameters = host_node;
}

void recorder_run_host_node(void) {
  if (host_node_round == recorder_round()) {
    recorder_run_host_function(host_node.fn, host_node.userData);
  }
}
