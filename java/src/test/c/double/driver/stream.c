// Streams, their ordering against the legacy stream, events and callbacks.
#include "double.h"

struct CUevent_st {
  Object object;
  unsigned flags;
  Marker marker;
  double recorded_at;
};

CUstream stream_new(CUcontext context, unsigned flags, int priority) {
  CUstream stream = object_new(STREAM, sizeof *stream, context);
  stream->flags = flags;
  stream->priority = priority;
  stream->queue = queue_acquire();
  return stream;
}

// Work that is still queued runs all the same, and waits for the context wait for it.
void stream_delete(CUstream stream) {
  CUcontext context = stream->object.owner;
  if (stream->capture.status) {
    graph_delete(stream->capture.graph);
    open_captures--;
  }
  if (!marker_reached(queue_end(stream->queue))) {
    queue_push(context->per_thread_stream->queue,
               (Work){.type = WAIT, .marker = queue_end(stream->queue)});
  }
  queue_release(stream->queue);
  object_delete(stream);
}

// All threads share one per-thread stream here.
CUresult stream_resolve(CUstream* stream) {
  if (!*stream || *stream == CU_STREAM_LEGACY) *stream = context_current()->legacy_stream;
  if (*stream == CU_STREAM_PER_THREAD) *stream = context_current()->per_thread_stream;
  HANDLE(*stream, STREAM);
  return CUDA_SUCCESS;
}

bool streams_are_tied(CUstream one, CUstream other) {
  CUcontext context = one->object.owner;
  return one != other && context == other->object.owner &&
         !((one->flags | other->flags) & CU_STREAM_NON_BLOCKING) &&
         (one == context->legacy_stream || other == context->legacy_stream);
}

static void wait_later(CUstream stream, Marker marker) {
  if (!marker_reached(marker)) queue_push(stream->queue, (Work){.type = WAIT, .marker = marker});
}

// The point that new work on the stream would have to wait for.
static Marker stream_end(CUstream stream) {
  FOR_EACH(CUstream, other, STREAM) {
    if (streams_are_tied(stream, other)) wait_later(stream, queue_end(other->queue));
  }
  return queue_end(stream->queue);
}

static CUresult resolve_for_work(CUstream* stream) {
  TRY(stream_resolve(stream));
  return capture_check_legacy_use(*stream);
}

static CUresult resolve_outside_capture(CUstream* stream) {
  TRY(resolve_for_work(stream));
  return capture_forbid(*stream);
}

CUresult stream_submit(CUstream stream, Work work) {
  CUresult status = resolve_for_work(&stream);
  if (status) {
    free(work.payload);
    return status;
  }
  if (stream->capture.status) return capture_work(stream, work);
  work.context = stream->object.owner;
  stream_end(stream);
  queue_push(stream->queue, work);
  return CUDA_SUCCESS;
}

CUresult stream_wait(CUstream stream) {
  TRY(resolve_outside_capture(&stream));
  marker_wait(stream_end(stream));
  return context_status();
}

CUresult stream_run(CUstream stream, Work work) {
  TRY(resolve_outside_capture(&stream));
  if (!marker_reached(stream_end(stream))) {
    TRY(stream_submit(stream, work));
    return stream_wait(stream);
  }
  work_run(&work);
  return CUDA_SUCCESS;
}

void streams_drain(CUcontext context) {
  // Waiting drops the lock, so take all the markers first.
  Marker* ends = malloc(sizeof *ends * (size_t)(object_count(STREAM) + 1));
  size_t count = 0;
  FOR_EACH(CUstream, stream, STREAM) {
    if (stream->object.owner == context) ends[count++] = queue_end(stream->queue);
  }
  while (count) marker_wait(ends[--count]);
  free(ends);
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  ENTER_CONTEXT();
  VALID(stream && flags <= CU_STREAM_NON_BLOCKING);
  *stream = stream_new(context_current(), flags, priority);
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  OBSERVE();
  return cuStreamCreateWithPriority(stream, flags, 0);
}

CUresult cuStreamDestroy(CUstream stream) {
  ENTER();
  REQUIRE((uintptr_t)stream > (uintptr_t)CU_STREAM_PER_THREAD, CUDA_ERROR_INVALID_HANDLE);
  HANDLE(stream, STREAM);
  stream_delete(stream);
  return CUDA_SUCCESS;
}

#define STREAM_GETTER(name, Type, value)         \
  CUresult name(CUstream stream, Type* output) { \
    ENTER_CONTEXT();                             \
    VALID(output);                               \
    TRY(stream_resolve(&stream));                \
    *output = value;                             \
    return CUDA_SUCCESS;                         \
  }

STREAM_GETTER(cuStreamGetFlags, unsigned, stream->flags)
STREAM_GETTER(cuStreamGetPriority, int, stream->priority)
STREAM_GETTER(cuStreamGetId, unsigned long long, stream->object.id)
STREAM_GETTER(cuStreamGetCtx, CUcontext, stream->object.owner)

CUresult cuStreamSynchronize(CUstream stream) {
  ENTER_CONTEXT();
  TRY(capture_check_unsafe_call());
  return stream_wait(stream);
}

CUresult cuStreamQuery(CUstream stream) {
  ENTER_CONTEXT();
  TRY(capture_check_unsafe_call());
  TRY(resolve_outside_capture(&stream));
  return marker_reached(stream_end(stream)) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* data,
                             unsigned flags) {
  ENTER_CONTEXT();
  VALID(callback && !flags);
  Work work = {.type = CALLBACK_WITH_STATUS, .callback = callback, .stream = stream, .data = data};
  TRY(resolve_outside_capture(&stream));
  return stream_submit(stream, work);
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  ENTER_CONTEXT();
  Work work;
  TRY(host_describe(&(CUDA_HOST_NODE_PARAMS){function, data}, &work));
  return stream_submit(stream, work);
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  ENTER_CONTEXT();
  VALID(event && flags < 2 * CU_EVENT_INTERPROCESS);
  *event = object_new(EVENT, sizeof **event, context_current());
  (*event)->flags = flags;
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
  ENTER();
  HANDLE(event, EVENT);
  object_delete(event);
  return CUDA_SUCCESS;
}

// Events cannot be captured here.
CUresult cuEventRecord(CUevent event, CUstream stream) {
  ENTER_CONTEXT();
  HANDLE(event, EVENT);
  TRY(resolve_outside_capture(&stream));
  REQUIRE(event->object.owner == stream->object.owner, CUDA_ERROR_INVALID_HANDLE);
  event->marker = stream_end(stream);
  event->recorded_at = now_millis();
  return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  ENTER_CONTEXT();
  VALID(!flags);
  HANDLE(event, EVENT);
  TRY(resolve_outside_capture(&stream));
  wait_later(stream, event->marker);
  return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) {
  ENTER();
  HANDLE(event, EVENT);
  TRY(capture_check_unsafe_call());
  TRY(event->object.owner->fault);
  return marker_reached(event->marker) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuEventSynchronize(CUevent event) {
  ENTER();
  HANDLE(event, EVENT);
  TRY(capture_check_unsafe_call());
  CUcontext context = event->object.owner;
  marker_wait(event->marker);
  return context->fault;
}

// The time between the two records, not between the ends of the work before them.
CUresult cuEventElapsedTime(float* millis, CUevent start, CUevent end) {
  ENTER();
  VALID(millis);
  HANDLE(start, EVENT);
  HANDLE(end, EVENT);
  bool timed = !((start->flags | end->flags) & CU_EVENT_DISABLE_TIMING);
  REQUIRE(timed && start->marker.queue && end->marker.queue, CUDA_ERROR_INVALID_HANDLE);
  REQUIRE(marker_reached(start->marker) && marker_reached(end->marker), CUDA_ERROR_NOT_READY);
  *millis = (float)(end->recorded_at - start->recorded_at);
  return CUDA_SUCCESS;
}
