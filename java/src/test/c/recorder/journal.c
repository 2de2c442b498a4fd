// The file that the recorder shares with the test. Recorder.java is its other side.
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "recorder.h"

typedef struct {
  // The test counts this up whenever it starts afresh.
  uint64_t round;
  uint64_t log_length;
  char presets[1 << 16];
  char log[1 << 20];
} Journal;

static Journal* journal;
static _Thread_local const char* current_symbol;
static _Thread_local uint64_t current_status;

static void open_journal(void) {
  const char* name = getenv("CUDA_RECORDER_FILE");
  int file = name ? open(name, O_RDWR) : -1;
  journal = mmap(NULL, sizeof *journal, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (journal == MAP_FAILED) {
    perror("cannot map CUDA_RECORDER_FILE");
    abort();
  }
  close(file);
}

static const char* find_preset(const char* symbol, const char* path) {
  char key[256];
  int length = snprintf(key, sizeof key, "\n%s %s ", symbol, path);
  const char* line = strstr(journal->presets, key);
  return line ? line + length : NULL;
}

const char* recorder_preset_text(const char* path) { return find_preset(current_symbol, path); }

bool recorder_preset(const char* path, uint64_t* value) {
  const char* text = recorder_preset_text(path);
  if (!text) text = find_preset("*", path);
  if (text) *value = strtoull(text, NULL, 16);
  return text;
}

uint64_t recorder_round(void) { return journal->round; }

void recorder_begin(const char* symbol) {
  if (!journal) open_journal();
  current_symbol = symbol;
  current_status = 0;
  recorder_preset("return", &current_status);
  recorder_print("call %s\n", symbol);
}

int recorder_end(void) { return (int)current_status; }

bool recorder_succeeds(void) { return current_status == 0; }

bool recorder_fills_outputs(void) {
  uint64_t scribble;
  return recorder_succeeds() || recorder_preset("scribble", &scribble);
}

void recorder_print(const char* format, ...) {
  size_t room = sizeof journal->log - journal->log_length;
  va_list arguments;
  va_start(arguments, format);
  size_t length = vsnprintf(journal->log + journal->log_length, room, format, arguments);
  va_end(arguments);
  if (length >= room) {
    fprintf(stderr, "%s was given more than the recorder's log holds\n", current_symbol);
    abort();
  }
  journal->log_length += length;
}

// A path is often made from the one before it, so several buffers take turns.
const char* recorder_path(const char* format, ...) {
  static _Thread_local char paths[8][128];
  static _Thread_local unsigned turn;
  char* path = paths[turn++ % 8];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(path, sizeof paths[0], format, arguments);
  va_end(arguments);
  return path;
}
