// Handles. Dead objects are recycled and never freed, so that a stale handle can be recognised.
#include "double.h"

enum { QUARANTINE = 64 };

typedef struct {
  Object *live, *oldest_dead, *newest_dead;
  long long live_count, dead_count;
} Pool;

Mutex lock = MUTEX_INITIALIZER;
long long stale_handle_uses;
static Pool pools[KINDS];
static unsigned long long last_id;

void* object_new(Kind kind, size_t size, CUcontext owner) {
  Pool* pool = &pools[kind];
  Object* object;
  // Like the real driver, give a new context the address of one just destroyed.
  if (pool->dead_count > (kind == GPU_CONTEXT ? 0 : QUARANTINE)) {
    object = pool->oldest_dead;
    pool->oldest_dead = object->next;
    pool->dead_count--;
  } else {
    object = malloc(size);
  }
  memset(object, 0, size);
  *object = (Object){kind, true, ++last_id, owner, NULL, pool->live};
  if (pool->live) pool->live->previous = object;
  pool->live = object;
  pool->live_count++;
  return object;
}

void object_delete(void* handle) {
  Object* object = handle;
  Pool* pool = &pools[object->kind];
  *(object->previous ? &object->previous->next : &pool->live) = object->next;
  if (object->next) object->next->previous = object->previous;
  pool->live_count--;
  object->live = false;
  object->next = NULL;
  *(pool->dead_count++ ? &pool->newest_dead->next : &pool->oldest_dead) = object;
  pool->newest_dead = object;
}

bool object_is(const void* handle, Kind kind) {
  const Object* object = handle;
  if (!object || object->kind != kind) return false;
  if (!object->live) stale_handle_uses++;
  return object->live;
}

void* object_first(Kind kind) { return pools[kind].live; }

long long object_count(Kind kind) { return pools[kind].live_count; }
