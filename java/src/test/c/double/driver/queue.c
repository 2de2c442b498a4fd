// The threads behind streams. Queues are reused and never freed, so a Marker cannot dangle.
#include "control.h"

typedef struct Entry {
  Work work;
  struct Entry* next;
} Entry;

struct Queue {
  Entry *first, *last;
  unsigned long long pushed, finished;
  bool acquired, has_thread;
  Condition has_work, progressed;
  Queue* next;
};

static Queue* queues;

static bool is_host_code(const Work* work) {
  return work->type == HOST_FUNCTION || work->type == CALLBACK_WITH_STATUS;
}

THREAD_MAIN(serve, argument) {
  Queue* queue = argument;
  bool is_brief = control_setting("JCUDA_DOUBLE_BRIEF_THREADS", 0);
  mutex_lock(&lock);
  for (;;) {
    while (!queue->first) condition_wait(&queue->has_work, &lock);
    Entry* entry = queue->first;
    queue->first = entry->next;
    if (is_host_code(&entry->work) && queue != host_queue()) {
      queue_push(host_queue(), entry->work);
      marker_wait(queue_end(host_queue()));
    } else {
      work_run(&entry->work);
    }
    free(entry);
    queue->finished++;
    condition_wake(&queue->progressed);
    if (is_brief && !queue->first) break;
  }
  queue->has_thread = false;
  mutex_unlock(&lock);
  return 0;
}

Queue* queue_acquire(void) {
  Queue* queue = queues;
  while (queue && (queue->acquired || !marker_reached(queue_end(queue)))) queue = queue->next;
  if (!queue) {
    queue = calloc(1, sizeof *queue);
    condition_init(&queue->has_work);
    condition_init(&queue->progressed);
    queue->next = queues;
    queues = queue;
  }
  queue->acquired = true;
  return queue;
}

void queue_release(Queue* queue) { queue->acquired = false; }

Queue* host_queue(void) {
  static Queue* queue;
  return queue ? queue : (queue = queue_acquire());
}

void queue_push(Queue* queue, Work work) {
  Entry* entry = malloc(sizeof *entry);
  *entry = (Entry){work, NULL};
  *(queue->first ? &queue->last->next : &queue->first) = entry;
  queue->last = entry;
  queue->pushed++;
  if (!queue->has_thread) thread_start(serve, queue);
  queue->has_thread = true;
  condition_wake(&queue->has_work);
}

Marker queue_end(Queue* queue) { return (Marker){queue, queue->pushed}; }

bool marker_reached(Marker marker) {
  return !marker.queue || marker.queue->finished >= marker.position;
}

void marker_wait(Marker marker) {
  while (!marker_reached(marker)) condition_wait(&marker.queue->progressed, &lock);
}
