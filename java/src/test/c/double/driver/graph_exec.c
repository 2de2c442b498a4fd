// Executable graphs. Each is a private clone, run as a series of work on one stream.
#include "control.h"

struct CUgraphExec_st {
  Object object;
  CUgraph graph;
};

static bool contains(List list, const void* item) {
  for (size_t i = 0; i < list.count; i++) {
    if (list.items[i] == item) return true;
  }
  return false;
}

static bool is_ready(CUgraphNode node, List done) {
  CUgraph graph = node->graph;
  for (size_t i = 0; i < graph->targets.count; i++) {
    if (graph->targets.items[i] == node && !contains(done, graph->sources.items[i])) return false;
  }
  return !contains(done, node);
}

// Puts the nodes in an order that can be run. It fails if they form a cycle.
static bool sort_nodes(CUgraph graph) {
  List sorted = {NULL, 0};
  for (bool progress = true; progress;) {
    progress = false;
    for (size_t i = 0; i < graph->nodes.count; i++) {
      CUgraphNode node = graph->nodes.items[i];
      if (!is_ready(node, sorted) || (node->child && !sort_nodes(node->child))) continue;
      list_add(&sorted, node);
      progress = true;
    }
  }
  bool complete = sorted.count == graph->nodes.count;
  free(complete ? graph->nodes.items : sorted.items);
  if (complete) graph->nodes = sorted;
  return complete;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* exec, CUgraph graph, unsigned long long flags) {
  ENTER_CONTEXT();
  VALID(exec && object_is(graph, GRAPH) && flags < 16);
  CUgraph clone = graph_clone(graph);
  if (!sort_nodes(clone)) {
    graph_delete(clone);
    return CUDA_ERROR_INVALID_VALUE;
  }
  *exec = object_new(GRAPH_EXEC, sizeof **exec, NULL);
  (*exec)->graph = clone;
  return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec exec) {
  ENTER();
  VALID(object_is(exec, GRAPH_EXEC));
  graph_delete(exec->graph);
  object_delete(exec);
  return CUDA_SUCCESS;
}

// A launch keeps the graph's user objects alive until it has run.
static CUresult submit(CUgraph graph, CUstream stream) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    CUgraphNode node = graph->nodes.items[i];
    TRY(node->child ? submit(node->child, stream) : stream_submit(stream, work_clone(&node->work)));
  }
  for (size_t i = 0; i < graph->user_objects.count; i++) {
    TRY(stream_submit(stream, (Work){.type = RELEASE, .data = graph->user_objects.items[i]}));
    user_object_retain(graph->user_objects.items[i]);
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) {
  ENTER_CONTEXT();
  VALID(object_is(exec, GRAPH_EXEC));
  TRY(stream_resolve(&stream));
  TRY(capture_forbid(stream));
  TRY(submit(exec->graph, stream));
  return control_setting("CUDA_LAUNCH_BLOCKING", 0) ? stream_wait(stream) : CUDA_SUCCESS;
}

// Stands for a library whose exit handler waits for the GPU.
__attribute__((destructor)) static void drain_at_exit(void) {
  if (!control_setting("JCUDA_DOUBLE_DRAIN_AT_EXIT", 0)) return;
  mutex_lock(&lock);
  FOR_EACH(CUcontext, context, GPU_CONTEXT) streams_drain(context);
  mutex_unlock(&lock);
}

#define REPLACE_WORK(wanted, describe)                         \
  ENTER();                                                     \
  VALID(object_is(exec, GRAPH_EXEC) && object_is(node, NODE)); \
  CUgraphNode clone = graph_find_clone(exec->graph, node);     \
  VALID(clone && clone->type == CU_GRAPH_NODE_TYPE_##wanted);  \
  Work work;                                                   \
  TRY(describe(parameters, &work));                            \
  node_replace_work(clone, work);                              \
  return CUDA_SUCCESS

CUresult cuGraphExecHostNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                      const CUDA_HOST_NODE_PARAMS* parameters) {
  REPLACE_WORK(HOST, host_describe);
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* parameters) {
  REPLACE_WORK(KERNEL, launch_describe);
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMCPY3D* parameters, CUcontext context) {
  (void)context;
  REPLACE_WORK(MEMCPY, copy_describe);
}
