// User objects: counted references whose destructor runs later, on the driver's thread.
#include "double.h"

struct CUuserObject_st {
  Object object;
  unsigned references;
  Work destructor;
};

void user_object_retain(CUuserObject object) { object->references++; }

void user_object_release(CUuserObject object) {
  if (--object->references) return;
  queue_push(host_queue(), object->destructor);
  object_delete(object);
}

CUresult cuUserObjectCreate(CUuserObject* object, void* data, CUhostFn destroy, unsigned references,
                            unsigned flags) {
  ENTER();
  VALID(object && references && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
  Work destructor;
  TRY(host_describe(&(CUDA_HOST_NODE_PARAMS){destroy, data}, &destructor));
  *object = object_new(USER_OBJECT, sizeof **object, NULL);
  (*object)->references = references;
  (*object)->destructor = destructor;
  return CUDA_SUCCESS;
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned count) {
  ENTER();
  VALID(object_is(object, USER_OBJECT) && count && count <= object->references);
  while (count--) user_object_release(object);
  return CUDA_SUCCESS;
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count,
                                 unsigned flags) {
  ENTER();
  VALID(object_is(graph, GRAPH) && object_is(object, USER_OBJECT) && count);
  while (count--) {
    if (flags != CU_GRAPH_USER_OBJECT_MOVE) user_object_retain(object);
    list_add(&graph->user_objects, object);
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count) {
  ENTER();
  VALID(object_is(graph, GRAPH) && object_is(object, USER_OBJECT));
  for (size_t i = graph->user_objects.count; count && i--;) {
    if (graph->user_objects.items[i] != object) continue;
    list_remove(&graph->user_objects, i);
    user_object_release(object);
    count--;
  }
  return count ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}
