// Stands in for NCCL over the test driver. Ranks talk through files in the folder that the id
// names, so they may be threads or processes, and no socket is opened.
//
// As in NCCL: a call that must not block launches later, an operation holds its stream until the
// peers come or it is aborted, and an aborted one ends as if all were well, with wrong values,
// which it also passes to its peers. It has no halves.
#include <cuda.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SUCCESS, CUDA_FAILED, SYSTEM_ERROR, INVALID_ARGUMENT = 4, REMOTE_ERROR = 6, IN_PROGRESS };
enum { SUM, PRODUCT, MAXIMUM, MINIMUM, MEAN };
enum { MOST_RANKS = 8, MOST_IN_A_GROUP = 32, PATH = 192, NAP_MICROS = 500, UNFINISHED = 0x55 };
enum { UNCONNECTABLE_COUNT = 4242 };

// It starts as NCCL's does, with the address of the process that made it.
typedef struct {
  char magic[8];
  unsigned short family, port;
  unsigned char address[4];
  char folder[112];
} Id;

typedef struct {
  size_t size;
  unsigned magic, version;
  int blocking;
} Config;

typedef struct Comm Comm;

typedef struct {
  enum { ALL_REDUCE, REDUCE, BROADCAST, ALL_GATHER, REDUCE_SCATTER, SEND, RECEIVE } kind;
  const char* from;
  char* to;
  size_t count;
  int type, reduction, peer;
} Operation;

typedef struct {
  Comm* comm;
  CUstream stream;
  int length;
  Operation operations[MOST_IN_A_GROUP];
} Batch;

struct Comm {
  Id id;
  int rank, size, presence;
  bool blocks, has_joined;
  CUcontext context;
  CUfunction kernel;
  // How many messages of each sort, collective or not, have gone to and come from each rank.
  unsigned sent[2][MOST_RANKS], received[2][MOST_RANKS];
  Batch* unlaunched;
  int polls;
  atomic_int error;
  atomic_bool aborted;
};

static const size_t WIDTHS[] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2};
static char last_warning[128];
static __thread int depth, grouped;
static __thread Comm* group[MOST_RANKS];

static void presence_path(char* path, const Comm* comm, int rank) {
  snprintf(path, PATH, "%s/rank%d", comm->id.folder, rank);
}

// A rank keeps its file locked for as long as it lives.
static bool is_gone(const Comm* comm, int rank) {
  char path[PATH];
  presence_path(path, comm, rank);
  int file = open(path, O_RDONLY);
  bool is_free = flock(file, LOCK_SH | LOCK_NB) == 0;
  close(file);
  return is_free;
}

static void message_path(char* path, const Comm* comm, bool direct, int from, int to, unsigned n) {
  snprintf(path, PATH, "%s/%d-%d-%d-%u", comm->id.folder, direct, from, to, n);
}

static void post(Comm* comm, bool direct, int to, const char* bytes, size_t size) {
  char draft[PATH], path[PATH];
  snprintf(draft, PATH, "%s/draft%d", comm->id.folder, comm->rank);
  message_path(path, comm, direct, comm->rank, to, comm->sent[direct][to]++);
  FILE* file = fopen(draft, "w");
  if (!file) return;
  if (comm->aborted) {
    for (size_t i = 0; i < size; i++) fputc(UNFINISHED, file);
  } else {
    fwrite(bytes, 1, size, file);
  }
  fclose(file);
  rename(draft, path);
}

static void take(Comm* comm, bool direct, int from, char* bytes, size_t size) {
  char path[PATH];
  message_path(path, comm, direct, from, comm->rank, comm->received[direct][from]++);
  for (; !comm->aborted; usleep(NAP_MICROS)) {
    bool was_gone = is_gone(comm, from);
    FILE* file = fopen(path, "r");
    if (file) {
      if (fread(bytes, 1, size, file) != size) comm->error = INVALID_ARGUMENT;
      fclose(file);
      unlink(path);
      return;
    }
    if (was_gone && !comm->error) {
      snprintf(last_warning, sizeof last_warning, "stand-in: rank %d has gone", from);
      comm->error = REMOTE_ERROR;
    }
  }
  memset(bytes, UNFINISHED, size);
}

#define COMBINE(number, T)                                         \
  case number:                                                     \
    for (size_t i = 0; i < op->count; i++) {                       \
      T *sum = (T*)op->to + i, value = ((const T*)part)[i];        \
      if (rank == 0) {                                             \
        *sum = value;                                              \
      } else if (op->reduction == PRODUCT) {                       \
        *sum *= value;                                             \
      } else if (op->reduction == MAXIMUM) {                       \
        *sum = value > *sum ? value : *sum;                        \
      } else if (op->reduction == MINIMUM) {                       \
        *sum = value < *sum ? value : *sum;                        \
      } else {                                                     \
        *sum += value;                                             \
      }                                                            \
      if (op->reduction == MEAN && rank == size - 1) *sum /= size; \
    }                                                              \
    break;

static void combine(const Operation* op, const char* part, int rank, int size) {
  switch (op->type) {
    COMBINE(0, int8_t)
    COMBINE(1, uint8_t)
    COMBINE(2, int32_t)
    COMBINE(3, uint32_t)
    COMBINE(4, int64_t)
    COMBINE(5, uint64_t)
    COMBINE(7, float)
    COMBINE(8, double)
  }
}

static void give(Comm* comm, const Operation* op) {
  size_t bytes = op->count * WIDTHS[op->type];
  if (op->kind == SEND) post(comm, true, op->peer, op->from, bytes);
  for (int to = 0; to < comm->size && op->kind < SEND; to++) {
    if (op->kind == REDUCE && to != op->peer) continue;
    if (op->kind == BROADCAST && comm->rank != op->peer) continue;
    post(comm, false, to, op->from + (op->kind == REDUCE_SCATTER ? to * bytes : 0), bytes);
  }
}

static void get(Comm* comm, const Operation* op) {
  size_t bytes = op->count * WIDTHS[op->type];
  if (op->kind == SEND || (op->kind == REDUCE && comm->rank != op->peer)) return;
  if (op->kind == RECEIVE || op->kind == BROADCAST) {
    take(comm, op->kind == RECEIVE, op->peer, op->to, bytes);
    return;
  }
  char* part = malloc(bytes + 1);
  for (int from = 0; from < comm->size; from++) {
    take(comm, false, from, op->kind == ALL_GATHER ? op->to + from * bytes : part, bytes);
    if (op->kind != ALL_GATHER) combine(op, part, from, comm->size);
  }
  free(part);
}

static void run(void* data) {
  Batch* batch = data;
  Comm* comm = batch->comm;
  for (int i = 0; i < batch->length; i++) give(comm, &batch->operations[i]);
  for (int i = 0; i < batch->length; i++) get(comm, &batch->operations[i]);
  free(batch);
}

static int launch(Comm* comm) {
  Batch* batch = comm->unlaunched;
  void (*function)(void*) = run;
  void* parameters[] = {&function, &batch};
  comm->unlaunched = NULL;
  cuCtxPushCurrent(comm->context);
  CUresult status =
      cuLaunchKernel(comm->kernel, 1, 1, 1, 1, 1, 1, 0, batch->stream, parameters, NULL);
  cuCtxPopCurrent(NULL);
  return status ? CUDA_FAILED : SUCCESS;
}

int ncclGroupStart(void) {
  depth++;
  return SUCCESS;
}

int ncclGroupEnd(void) {
  int status = SUCCESS;
  if (--depth) return status;
  // As when NCCL cannot connect one of several communicators: it aborts all, and says so later.
  if (grouped > 1 && group[0]->unlaunched->operations[0].count == UNCONNECTABLE_COUNT) {
    while (grouped) group[--grouped]->aborted = true;
    usleep(200 * NAP_MICROS);
    return SYSTEM_ERROR;
  }
  while (grouped) {
    Comm* comm = group[--grouped];
    comm->polls = 0;
    status = comm->blocks ? launch(comm) : IN_PROGRESS;
  }
  return status;
}

static int add(Comm* comm, CUstream stream, Operation operation) {
  ncclGroupStart();
  if (!comm->unlaunched) {
    group[grouped++] = comm;
    comm->unlaunched = calloc(1, sizeof(Batch));
    comm->unlaunched->comm = comm;
    comm->unlaunched->stream = stream;
  }
  comm->unlaunched->operations[comm->unlaunched->length++] = operation;
  return ncclGroupEnd();
}

int ncclAllReduce(const void* from, void* to, size_t n, int type, int op, Comm* comm, CUstream on) {
  return add(comm, on, (Operation){ALL_REDUCE, from, to, n, type, op, 0});
}

int ncclReduce(const void* from, void* to, size_t n, int type, int op, int root, Comm* comm,
               CUstream on) {
  return add(comm, on, (Operation){REDUCE, from, to, n, type, op, root});
}

int ncclBroadcast(const void* from, void* to, size_t n, int type, int root, Comm* comm,
                  CUstream on) {
  return add(comm, on, (Operation){BROADCAST, from, to, n, type, 0, root});
}

int ncclAllGather(const void* from, void* to, size_t n, int type, Comm* comm, CUstream on) {
  return add(comm, on, (Operation){ALL_GATHER, from, to, n, type, 0, 0});
}

int ncclReduceScatter(const void* from, void* to, size_t n, int type, int op, Comm* comm,
                      CUstream on) {
  return add(comm, on, (Operation){REDUCE_SCATTER, from, to, n, type, op, 0});
}

int ncclSend(const void* from, size_t n, int type, int peer, Comm* comm, CUstream on) {
  return add(comm, on, (Operation){SEND, from, NULL, n, type, 0, peer});
}

int ncclRecv(void* to, size_t n, int type, int peer, Comm* comm, CUstream on) {
  return add(comm, on, (Operation){RECEIVE, NULL, to, n, type, 0, peer});
}

int ncclBcast(void* values, size_t n, int type, int root, Comm* comm, CUstream on) {
  return ncclBroadcast(values, values, n, type, root, comm, on);
}

// A sender or a receiver of -1 stands for every rank.
static int exchange(const char* from, char* to, size_t n, int type, int sender, int receiver,
                    Comm* comm, CUstream on) {
  size_t bytes = n * WIDTHS[type];
  ncclGroupStart();
  for (int peer = 0; peer < comm->size; peer++) {
    if ((sender < 0 || sender == comm->rank) && (receiver < 0 || receiver == peer)) {
      ncclSend(from + (receiver < 0 ? peer * bytes : 0), n, type, peer, comm, on);
    }
    if ((sender < 0 || sender == peer) && (receiver < 0 || receiver == comm->rank)) {
      ncclRecv(to + (sender < 0 ? peer * bytes : 0), n, type, peer, comm, on);
    }
  }
  return ncclGroupEnd();
}

int ncclAlltoAll(const void* from, void* to, size_t n, int type, Comm* comm, CUstream on) {
  return exchange(from, to, n, type, -1, -1, comm, on);
}

int ncclGather(const void* from, void* to, size_t n, int type, int root, Comm* comm, CUstream on) {
  return exchange(from, to, n, type, -1, root, comm, on);
}

int ncclScatter(const void* from, void* to, size_t n, int type, int root, Comm* comm, CUstream on) {
  return exchange(from, to, n, type, root, -1, comm, on);
}

int ncclCommCount(const Comm* comm, int* count) {
  *count = comm->size;
  return SUCCESS;
}

int ncclCommUserRank(const Comm* comm, int* rank) {
  *rank = comm->rank;
  return SUCCESS;
}

int ncclGetVersion(int* version) {
  *version = 22809;
  return SUCCESS;
}

// The folder is left in TMPDIR or else in the working folder, which the tests delete.
int ncclGetUniqueId(Id* id) {
  char name[PATH];
  snprintf(name, PATH, "%s/ncclXXXXXX", getenv("TMPDIR") ?: ".");
  char* folder = mkdtemp(name) ? realpath(name, NULL) : NULL;
  *id = (Id){.family = AF_INET, .address = {127, 0, 0, 1}};
  bool fits = folder && strlen(folder) < sizeof id->folder;
  if (fits) strcpy(id->folder, folder);
  free(folder);
  return fits ? SUCCESS : SYSTEM_ERROR;
}

int ncclCommGetAsyncError(Comm* comm, int* state) {
  char path[PATH];
  *state = IN_PROGRESS;
  for (int rank = 0; rank < comm->size && !comm->has_joined; rank++) {
    presence_path(path, comm, rank);
    if (access(path, F_OK)) return SUCCESS;
  }
  comm->has_joined = true;
  if (comm->unlaunched && comm->polls++ < 2) return SUCCESS;
  if (comm->unlaunched && launch(comm)) comm->error = CUDA_FAILED;
  *state = comm->error;
  return SUCCESS;
}

int ncclCommInitRankConfig(Comm** made, int size, Id id, int rank, const Config* config) {
  char draft[PATH], path[PATH];
  if (rank >= size || size > MOST_RANKS || (config && config->magic != 0xcafebeef)) {
    return INVALID_ARGUMENT;
  }
  Comm* comm = malloc(sizeof *comm);
  *comm = (Comm){.id = id, .rank = rank, .size = size, .blocks = !config || config->blocking};
  comm->id.folder[sizeof id.folder - 1] = 0;
  snprintf(draft, PATH, "%s/draft%d", comm->id.folder, rank);
  presence_path(path, comm, rank);
  CUmodule module;
  if (cuCtxGetCurrent(&comm->context) || cuModuleLoadData(&module, ".version 8.0") ||
      cuModuleGetFunction(&comm->kernel, module, "call_on_stream")) {
    free(comm);
    return CUDA_FAILED;
  }
  comm->presence = id.folder[0] ? open(draft, O_CREAT | O_RDWR | O_CLOEXEC, 0600) : -1;
  if (flock(comm->presence, LOCK_EX) || rename(draft, path)) {
    snprintf(last_warning, sizeof last_warning, "stand-in: nobody has made this id");
    free(comm);
    return SYSTEM_ERROR;
  }
  *made = comm;
  int state = IN_PROGRESS;
  while (comm->blocks && !ncclCommGetAsyncError(comm, &state) && state) usleep(NAP_MICROS);
  return state;
}

int ncclCommInitRank(Comm** made, int size, Id id, int rank) {
  return ncclCommInitRankConfig(made, size, id, rank, NULL);
}

// The communicator is never freed, so operations that are still queued may look at it.
int ncclCommDestroy(Comm* comm) {
  close(comm->presence);
  return SUCCESS;
}

int ncclCommAbort(Comm* comm) {
  comm->aborted = true;
  return ncclCommDestroy(comm);
}

const char* ncclGetErrorString(int status) {
  static const char* const names[] = {"fine",     "CUDA",  "system", "internal",
                                      "argument", "usage", "remote", "in progress"};
  return names[status & 7];
}

const char* ncclGetLastError(const Comm* comm) {
  (void)comm;
  return last_warning;
}

// The stand-in serves one device in each process.
int ncclCommInitAll(Comm** comms, int count, const int* devices) {
  if (count != 1 || (devices && devices[0])) return 4;
  Id id;
  int status = ncclGetUniqueId(&id);
  return status ? status : ncclCommInitRank(comms, 1, id, 0);
}

int ncclCommCuDevice(const Comm* comm, int* device) {
  return !comm || cuCtxGetDevice(device) ? 4 : 0;
}

int ncclCommFinalize(Comm* comm) { return comm ? 0 : 4; }

int ncclCommRevoke(Comm* comm, int flags) { return comm && !flags ? 0 : 4; }

int ncclMemAlloc(void** memory, size_t size) {
  return cuMemAlloc((CUdeviceptr*)memory, size) ? 1 : 0;
}

int ncclMemFree(void* memory) { return cuMemFree((CUdeviceptr)memory) ? 1 : 0; }

int ncclCommRegister(const Comm* comm, void* memory, size_t size, void** handle) {
  *handle = memory;
  return comm && memory && size ? 0 : 4;
}

int ncclCommDeregister(const Comm* comm, void* handle) { return comm && handle ? 0 : 4; }
