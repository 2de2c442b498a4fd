// Stream capture, with CUDA's rules on which calls spoil one.
#include "double.h"

atomic_int open_captures;
// Its address also serves as the thread's identity.
static _Thread_local CUstreamCaptureMode thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

static CUresult spoil(CUstream stream, CUresult error) {
  stream->capture.status = CU_STREAM_CAPTURE_STATUS_INVALIDATED;
  return error;
}

CUresult capture_forbid(CUstream stream) {
  REQUIRE(!stream->capture.status, spoil(stream, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
  return CUDA_SUCCESS;
}

// If this is the legacy stream: a blocking stream that is being captured.
static CUstream capture_tied_to(CUstream stream) {
  FOR_EACH(CUstream, other, STREAM) {
    if (other->capture.status && streams_are_tied(stream, other)) return other;
  }
  return NULL;
}

CUresult capture_check_legacy_use(CUstream stream) {
  CUstream captured = capture_tied_to(stream);
  return captured ? spoil(captured, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT) : CUDA_SUCCESS;
}

CUresult capture_check_unsafe_call(void) {
  if (!open_captures || thread_mode == CU_STREAM_CAPTURE_MODE_RELAXED) return CUDA_SUCCESS;
  FOR_EACH(CUstream, stream, STREAM) {
    bool own = stream->capture.thread == &thread_mode &&
               stream->capture.mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    bool global = stream->capture.mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                  thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
    if (own || global) TRY(capture_forbid(stream));
  }
  return CUDA_SUCCESS;
}

CUresult capture_work(CUstream stream, Work work) {
  static const CUgraphNodeType node_types[] = {[NOTHING] = CU_GRAPH_NODE_TYPE_EMPTY,
                                               [COPY] = CU_GRAPH_NODE_TYPE_MEMCPY,
                                               [FILL] = CU_GRAPH_NODE_TYPE_MEMSET,
                                               [KERNEL] = CU_GRAPH_NODE_TYPE_KERNEL,
                                               [HOST_FUNCTION] = CU_GRAPH_NODE_TYPE_HOST};
  if (stream->capture.status == CU_STREAM_CAPTURE_STATUS_INVALIDATED) {
    free(work.payload);
    return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
  }
  CUgraphNode before = stream->capture.last;
  return graph_add(&stream->capture.last, stream->capture.graph, &before, before != NULL,
                   node_types[work.type], work);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  OBSERVE();
  VALID(mode && (unsigned)*mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
  CUstreamCaptureMode previous = thread_mode;
  thread_mode = *mode;
  *mode = previous;
  return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  ENTER_CONTEXT();
  VALID((unsigned)mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
  TRY(stream_resolve(&stream));
  REQUIRE(stream != stream->object.owner->legacy_stream, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  REQUIRE(!stream->capture.status, CUDA_ERROR_ILLEGAL_STATE);
  stream->capture.status = CU_STREAM_CAPTURE_STATUS_ACTIVE;
  stream->capture.mode = mode;
  stream->capture.thread = &thread_mode;
  stream->capture.graph = graph_new();
  stream->capture.last = NULL;
  open_captures++;
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  ENTER_CONTEXT();
  VALID(graph);
  TRY(stream_resolve(&stream));
  REQUIRE(stream->capture.status, CUDA_ERROR_ILLEGAL_STATE);
  bool intact = stream->capture.status == CU_STREAM_CAPTURE_STATUS_ACTIVE;
  stream->capture.status = CU_STREAM_CAPTURE_STATUS_NONE;
  open_captures--;
  *graph = intact ? stream->capture.graph : NULL;
  if (!intact) graph_delete(stream->capture.graph);
  return intact ? CUDA_SUCCESS : CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
}

static CUresult capture_status(CUstream* stream, CUstreamCaptureStatus* status) {
  VALID(status);
  TRY(stream_resolve(stream));
  REQUIRE(!capture_tied_to(*stream), CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  *status = (*stream)->capture.status;
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  ENTER_CONTEXT();
  return capture_status(&stream, status);
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                CUgraph* graph, const CUgraphNode** dependencies, size_t* count) {
  ENTER_CONTEXT();
  TRY(capture_status(&stream, status));
  if (*status != CU_STREAM_CAPTURE_STATUS_ACTIVE) return CUDA_SUCCESS;
  if (id) *id = stream->capture.graph->object.id;
  if (graph) *graph = stream->capture.graph;
  if (dependencies) *dependencies = &stream->capture.last;
  if (count) *count = stream->capture.last != NULL;
  return CUDA_SUCCESS;
}

CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                   CUgraph* graph, const CUgraphNode** dependencies,
                                   const CUgraphEdgeData** edges, size_t* count) {
  if (edges) *edges = NULL;
  return cuStreamGetCaptureInfo(stream, status, id, graph, dependencies, count);
}
