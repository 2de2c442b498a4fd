// Building, cloning and enumerating graphs.
#include "double.h"

void list_add(List* list, void* item) {
  list->items = realloc(list->items, (list->count + 1) * sizeof item);
  list->items[list->count++] = item;
}

void list_remove(List* list, size_t index) {
  memmove(list->items + index, list->items + index + 1, (--list->count - index) * sizeof(void*));
}

CUgraph graph_new(void) { return object_new(GRAPH, sizeof(struct CUgraph_st), NULL); }

static void link_nodes(CUgraph graph, CUgraphNode source, CUgraphNode target) {
  list_add(&graph->sources, source);
  list_add(&graph->targets, target);
}

static CUgraphNode node_new(CUgraph graph, CUgraphNodeType type, Work work) {
  CUgraphNode node = object_new(NODE, sizeof *node, NULL);
  node->graph = graph;
  node->type = type;
  node->work = work;
  list_add(&graph->nodes, node);
  return node;
}

static void node_delete(CUgraphNode node) {
  free(node->work.payload);
  if (node->child) graph_delete(node->child);
  object_delete(node);
}

void node_replace_work(CUgraphNode node, Work work) {
  free(node->work.payload);
  node->work = work;
}

CUgraphNode graph_find_clone(CUgraph graph, CUgraphNode original) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    CUgraphNode node = graph->nodes.items[i];
    if (node->original == original->object.id) return node;
  }
  return NULL;
}

CUgraph graph_clone(CUgraph graph) {
  CUgraph clone = graph_new();
  for (size_t i = 0; i < graph->nodes.count; i++) {
    CUgraphNode node = graph->nodes.items[i];
    CUgraphNode copy = node_new(clone, node->type, work_clone(&node->work));
    copy->original = node->object.id;
    if (node->child) copy->child = graph_clone(node->child);
  }
  for (size_t i = 0; i < graph->sources.count; i++) {
    link_nodes(clone, graph_find_clone(clone, graph->sources.items[i]),
               graph_find_clone(clone, graph->targets.items[i]));
  }
  for (size_t i = 0; i < graph->user_objects.count; i++) {
    user_object_retain(graph->user_objects.items[i]);
    list_add(&clone->user_objects, graph->user_objects.items[i]);
  }
  return clone;
}

void graph_delete(CUgraph graph) {
  for (size_t i = 0; i < graph->nodes.count; i++) node_delete(graph->nodes.items[i]);
  for (size_t i = 0; i < graph->user_objects.count; i++) {
    user_object_release(graph->user_objects.items[i]);
  }
  free(graph->nodes.items);
  free(graph->sources.items);
  free(graph->targets.items);
  free(graph->user_objects.items);
  object_delete(graph);
}

static bool are_nodes_of(CUgraph graph, const CUgraphNode* nodes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (!nodes || !object_is(nodes[i], NODE) || nodes[i]->graph != graph) return false;
  }
  return object_is(graph, GRAPH);
}

CUresult graph_add(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                   CUgraphNodeType type, Work work) {
  if (!node || !are_nodes_of(graph, dependencies, count)) {
    free(work.payload);
    return CUDA_ERROR_INVALID_VALUE;
  }
  *node = node_new(graph, type, work);
  for (size_t i = 0; i < count; i++) link_nodes(graph, dependencies[i], *node);
  return CUDA_SUCCESS;
}

CUresult host_describe(const CUDA_HOST_NODE_PARAMS* parameters, Work* work) {
  VALID(parameters && parameters->fn);
  *work =
      (Work){.type = HOST_FUNCTION, .host_function = parameters->fn, .data = parameters->userData};
  return CUDA_SUCCESS;
}

CUresult cuGraphCreate(CUgraph* graph, unsigned flags) {
  ENTER();
  VALID(graph && !flags);
  *graph = graph_new();
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  ENTER();
  VALID(object_is(graph, GRAPH));
  graph_delete(graph);
  return CUDA_SUCCESS;
}

CUresult cuGraphClone(CUgraph* clone, CUgraph graph) {
  ENTER();
  VALID(clone && object_is(graph, GRAPH));
  *clone = graph_clone(graph);
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeFindInClone(CUgraphNode* found, CUgraphNode original, CUgraph clone) {
  ENTER();
  VALID(found && object_is(original, NODE) && object_is(clone, GRAPH));
  VALID(*found = graph_find_clone(clone, original));
  return CUDA_SUCCESS;
}

CUresult cuGraphAddEmptyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                             size_t count) {
  ENTER();
  return graph_add(node, graph, dependencies, count, CU_GRAPH_NODE_TYPE_EMPTY,
                   (Work){.type = NOTHING});
}

CUresult cuGraphAddHostNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                            size_t count, const CUDA_HOST_NODE_PARAMS* parameters) {
  ENTER();
  Work work;
  TRY(host_describe(parameters, &work));
  return graph_add(node, graph, dependencies, count, CU_GRAPH_NODE_TYPE_HOST, work);
}

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS* parameters) {
  ENTER();
  Work work;
  TRY(launch_describe(parameters, &work));
  return graph_add(node, graph, dependencies, count, CU_GRAPH_NODE_TYPE_KERNEL, work);
}

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                              size_t count, const CUDA_MEMCPY3D* parameters, CUcontext context) {
  ENTER();
  VALID(object_is(context, GPU_CONTEXT));
  Work work;
  TRY(copy_describe(parameters, &work));
  return graph_add(node, graph, dependencies, count, CU_GRAPH_NODE_TYPE_MEMCPY, work);
}

CUresult cuGraphAddBatchMemOpNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                  size_t count, const CUDA_BATCH_MEM_OP_NODE_PARAMS* batch) {
  ENTER();
  VALID(batch && batch->count && object_is(batch->ctx, GPU_CONTEXT));
  for (const CUstreamBatchMemOpParams* at = batch->paramArray;
       at < batch->paramArray + batch->count; at++) {
    VALID(at->operation == CU_STREAM_MEM_OP_WAIT_VALUE_32 ||
          at->operation == CU_STREAM_MEM_OP_WRITE_VALUE_32);
    VALID(!at->waitValue.flags && memory_resolve(at->waitValue.address, sizeof(unsigned)));
  }
  Work work = {.type = SIGNALS,
               .payload = (char*)batch->paramArray,
               .payload_size = batch->count * sizeof *batch->paramArray};
  return graph_add(node, graph, dependencies, count, CU_GRAPH_NODE_TYPE_BATCH_MEM_OP,
                   work_clone(&work));
}

CUresult cuGraphAddChildGraphNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                  size_t count, CUgraph child) {
  ENTER();
  VALID(object_is(child, GRAPH) && child != graph);
  TRY(graph_add(node, graph, dependencies, count, CU_GRAPH_NODE_TYPE_GRAPH,
                (Work){.type = NOTHING}));
  (*node)->child = graph_clone(child);
  return CUDA_SUCCESS;
}

#define ENTER_NODE(node, wanted, argument) \
  ENTER();                                 \
  VALID(argument&& object_is(node, NODE) && node->type == CU_GRAPH_NODE_TYPE_##wanted)

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph* child) {
  ENTER_NODE(node, GRAPH, child);
  *child = node->child;
  return CUDA_SUCCESS;
}

CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS* parameters) {
  ENTER_NODE(node, HOST, parameters);
  *parameters = (CUDA_HOST_NODE_PARAMS){node->work.host_function, node->work.data};
  return CUDA_SUCCESS;
}

#define NODE_SETTER(name, wanted, Parameters, describe)           \
  CUresult name(CUgraphNode node, const Parameters* parameters) { \
    ENTER_NODE(node, wanted, parameters);                         \
    Work work;                                                    \
    TRY(describe(parameters, &work));                             \
    node_replace_work(node, work);                                \
    return CUDA_SUCCESS;                                          \
  }

NODE_SETTER(cuGraphHostNodeSetParams, HOST, CUDA_HOST_NODE_PARAMS, host_describe)
NODE_SETTER(cuGraphKernelNodeSetParams, KERNEL, CUDA_KERNEL_NODE_PARAMS, launch_describe)
NODE_SETTER(cuGraphMemcpyNodeSetParams, MEMCPY, CUDA_MEMCPY3D, copy_describe)

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  ENTER();
  VALID(type && object_is(node, NODE));
  *type = node->type;
  return CUDA_SUCCESS;
}

CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode* sources,
                                const CUgraphNode* targets, size_t count) {
  ENTER();
  VALID(are_nodes_of(graph, sources, count) && are_nodes_of(graph, targets, count));
  for (size_t i = 0; i < count; i++) link_nodes(graph, sources[i], targets[i]);
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroyNode(CUgraphNode node) {
  ENTER();
  VALID(object_is(node, NODE));
  CUgraph graph = node->graph;
  for (size_t i = graph->sources.count; i--;) {
    if (graph->sources.items[i] != node && graph->targets.items[i] != node) continue;
    list_remove(&graph->sources, i);
    list_remove(&graph->targets, i);
  }
  for (size_t i = graph->nodes.count; i--;) {
    if (graph->nodes.items[i] == node) list_remove(&graph->nodes, i);
  }
  node_delete(node);
  return CUDA_SUCCESS;
}

// As driver 580 does it: a list needs a capacity, is cut to that, and is padded with NULL up to it.
static CUresult enumerate(List found, CUgraphNode* list, size_t* count) {
  VALID(count && (!list || *count));
  for (size_t i = 0; list && i < *count; i++) list[i] = i < found.count ? found.items[i] : NULL;
  if (!list || found.count < *count) *count = found.count;
  return CUDA_SUCCESS;
}

static CUresult enumerate_and_free(List found, CUgraphNode* list, size_t* count) {
  CUresult status = enumerate(found, list, count);
  free(found.items);
  return status;
}

// The far ends of the edges whose near end is the node.
static List neighbours(CUgraphNode node, List near_ends, List far_ends) {
  List found = {NULL, 0};
  for (size_t i = 0; i < near_ends.count; i++) {
    if (near_ends.items[i] == node) list_add(&found, far_ends.items[i]);
  }
  return found;
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  ENTER();
  VALID(object_is(graph, GRAPH));
  return enumerate(graph->nodes, nodes, count);
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  ENTER();
  VALID(object_is(graph, GRAPH));
  List roots = {NULL, 0};
  for (size_t i = 0; i < graph->nodes.count; i++) {
    List dependencies = neighbours(graph->nodes.items[i], graph->targets, graph->sources);
    if (!dependencies.count) list_add(&roots, graph->nodes.items[i]);
    free(dependencies.items);
  }
  return enumerate_and_free(roots, nodes, count);
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* sources, CUgraphNode* targets, size_t* count) {
  ENTER();
  VALID(object_is(graph, GRAPH) && count && !sources == !targets);
  size_t capacity = *count;
  TRY(enumerate(graph->sources, sources, &capacity));
  return enumerate(graph->targets, targets, count);
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  ENTER();
  VALID(object_is(node, NODE));
  return enumerate_and_free(neighbours(node, node->graph->targets, node->graph->sources), nodes,
                            count);
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode* nodes, size_t* count) {
  ENTER();
  VALID(object_is(node, NODE));
  return enumerate_and_free(neighbours(node, node->graph->sources, node->graph->targets), nodes,
                            count);
}
