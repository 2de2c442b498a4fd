// A test double of libcuda that behaves like a small GPU. This is what its parts share.
//
// One lock guards all state. It is dropped only while waiting and while work runs.
#ifndef DOUBLE_H
#define DOUBLE_H

#include <cuda.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "../faults.h"
#include "os.h"

#ifndef _WIN32
#pragma GCC visibility push(hidden)
#endif

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define REQUIRE(condition, error)   \
  do {                              \
    if (!(condition)) return error; \
  } while (0)
#define VALID(condition) REQUIRE(condition, CUDA_ERROR_INVALID_VALUE)
#define TRY(call)                \
  do {                           \
    CUresult failure = (call);   \
    if (failure) return failure; \
  } while (0)

extern Mutex lock;
extern atomic_bool initialized;
static inline void unlock_on_return(Mutex** held) { mutex_unlock(*held); }

// Every call starts with one of these three. Each includes the one before.
#define OBSERVE() TRY((CUresult)doubleObserveCall(__func__))
#define ENTER()                                     \
  OBSERVE();                                        \
  REQUIRE(initialized, CUDA_ERROR_NOT_INITIALIZED); \
  mutex_lock(&lock);                                \
  __attribute__((cleanup(unlock_on_return), unused)) Mutex* held = &lock
#define ENTER_CONTEXT() \
  ENTER();              \
  TRY(context_status())

// object.c: everything that a handle can name.

typedef enum {
  GPU_CONTEXT,
  MEMORY,
  RESERVATION,
  PHYSICAL_MEMORY,
  STREAM,
  EVENT,
  MODULE,
  FUNCTION,
  LINKER,
  GRAPH,
  NODE,
  GRAPH_EXEC,
  USER_OBJECT,
  POOL,
  KINDS
} Kind;

typedef struct Object {
  Kind kind;
  bool live;
  unsigned long long id;
  CUcontext owner;
  struct Object *previous, *next;
} Object;

void* object_new(Kind kind, size_t size, CUcontext owner);
void object_delete(void* object);
bool object_is(const void* handle, Kind kind);
void* object_first(Kind kind);
long long object_count(Kind kind);
extern long long stale_handle_uses;

// The body may delete the object, provided that it keeps the lock.
#define FOR_EACH(Type, name, kind)                            \
  for (__typeof__(Type) name = object_first(kind), following; \
       name && (following = (Type)name->object.next, true); name = following)
#define HANDLE(handle, kind) REQUIRE(object_is(handle, kind), CUDA_ERROR_INVALID_HANDLE)

// device.c and context.c

enum { MAX_DEVICES = 8 };
#define DEVICE_MEMORY ((size_t)16 << 30)
CUresult device_check(CUdevice device);

struct CUctx_st {
  Object object;
  CUdevice device;
  unsigned flags;
  bool primary, active;
  int retains;
  // A kernel's fault sticks until the context is gone.
  _Atomic CUresult fault;
  CUstream legacy_stream, per_thread_stream;
  size_t limits[CU_LIMIT_MAX];
};

CUcontext context_current(void);
CUresult context_status(void);

// memory.c

typedef enum { ON_DEVICE, POOLED, MANAGED, MAPPED, PINNED, HOST_REGISTERED } Place;

typedef struct {
  Object object;
  Place place;
  CUdevice device;
  uintptr_t address;
  size_t size;
  // Where the bytes are. It differs from the address only for mapped memory.
  char* bytes;
  void* block;
  unsigned flags;
} Memory;

Memory* memory_new(Place place, uintptr_t address, size_t size);
// The output is a CUdeviceptr or a void pointer.
CUresult memory_allocate(void* output, size_t size, Place place, unsigned flags);
Memory* memory_at(uintptr_t address);
bool memory_is_host(const Memory* memory);
// The bytes of a range that lies within one allocation, or NULL.
char* memory_resolve(uintptr_t address, size_t size);
void memory_delete(Memory* memory);
long long memory_registered_bytes(void);

// work.c: what streams run and graph nodes hold.

typedef struct Queue Queue;

// A point in a queue's history.
typedef struct {
  Queue* queue;
  unsigned long long position;
} Marker;

// Rows of bytes, in layers.
typedef struct {
  char* start;
  size_t pitch, layer_pitch;
} Region;

typedef struct {
  enum {
    NOTHING,
    COPY,
    FILL,
    KERNEL,
    HOST_FUNCTION,
    CALLBACK_WITH_STATUS,
    WAIT,
    SIGNALS,
    RELEASE,
    FREE
  } type;
  CUcontext context;
  // A kernel's parameters, a copy's source or a batch of signals. The work owns it.
  char* payload;
  size_t payload_size;
  Region to, from;
  size_t width, height, depth;
  unsigned value, value_size;
  CUfunction function;
  size_t threads;
  CUhostFn host_function;
  CUstreamCallback callback;
  CUstream stream;
  void* data;
  Marker marker;
} Work;

Work work_clone(const Work* work);
void work_run(Work* work);

// queue.c: a thread that runs work in order.

Queue* queue_acquire(void);
void queue_release(Queue* queue);
void queue_push(Queue* queue, Work work);
Marker queue_end(Queue* queue);
// The one thread that runs all host code, as in the real driver.
Queue* host_queue(void);
bool marker_reached(Marker marker);
void marker_wait(Marker marker);

// stream.c and capture.c

struct CUstream_st {
  Object object;
  unsigned flags;
  int priority;
  Queue* queue;
  struct {
    CUstreamCaptureStatus status;
    CUstreamCaptureMode mode;
    const void* thread;
    CUgraph graph;
    CUgraphNode last;
  } capture;
};

CUstream stream_new(CUcontext context, unsigned flags, int priority);
void stream_delete(CUstream stream);
CUresult stream_resolve(CUstream* stream);
// Whether the legacy stream's implicit ordering ties the two together.
bool streams_are_tied(CUstream one, CUstream other);
// Queues or captures the work, and frees its payload if it cannot.
CUresult stream_submit(CUstream stream, Work work);
CUresult stream_wait(CUstream stream);
// Runs the work in its turn, and waits for it.
CUresult stream_run(CUstream stream, Work work);
void streams_drain(CUcontext context);

extern atomic_int open_captures;
CUresult capture_work(CUstream stream, Work work);
// Each refuses, and spoils the captures concerned, as CUDA does.
CUresult capture_forbid(CUstream stream);
CUresult capture_check_legacy_use(CUstream stream);
CUresult capture_check_unsafe_call(void);

// copy.c

CUresult copy_describe(const CUDA_MEMCPY3D* copy, Work* work);

// module.c and kernels.c

enum { MAX_PARAMETERS = 1024 };
typedef struct Launch Launch;

struct CUfunc_st {
  Object object;
  CUmodule module;
  char* name;
  CUresult (*body)(const Launch* launch);
  size_t parameter_count;
  // One more offset than parameters: the last is their total size.
  unsigned short offsets[MAX_PARAMETERS + 1], sizes[MAX_PARAMETERS];
};

void module_delete(CUmodule module);
void kernel_choose(CUfunction function);
CUresult kernel_run(const Work* work);
CUresult launch_describe(const CUDA_KERNEL_NODE_PARAMS* launch, Work* work);

// graph.c and user_object.c

struct CUgraphNode_st {
  Object object;
  CUgraph graph;
  CUgraphNodeType type;
  // The id of the node that this one was cloned from.
  unsigned long long original;
  Work work;
  CUgraph child;
};

typedef struct {
  void** items;
  size_t count;
} List;

struct CUgraph_st {
  Object object;
  // Edge i leads from sources[i] to targets[i]. A user object is listed once for each reference.
  List nodes, sources, targets, user_objects;
};

void list_add(List* list, void* item);
void list_remove(List* list, size_t index);
CUgraph graph_new(void);
CUgraph graph_clone(CUgraph graph);
void graph_delete(CUgraph graph);
CUresult graph_add(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                   CUgraphNodeType type, Work work);
CUgraphNode graph_find_clone(CUgraph graph, CUgraphNode original);
CUresult host_describe(const CUDA_HOST_NODE_PARAMS* parameters, Work* work);
void node_replace_work(CUgraphNode node, Work work);
void user_object_retain(CUuserObject object);
void user_object_release(CUuserObject object);

#ifndef _WIN32
#pragma GCC visibility pop
#endif

#endif
