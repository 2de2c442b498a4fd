// The tests' control channel: counts of calls and resources, and planted failures.
// Its Java end, jcudars.doubles.TestDriver, describes the commands.
#include "control.h"

enum { MAX_NAME = 64, MAX_NAMES = 256 };

typedef struct {
  char name[MAX_NAME];
  long long calls;
} Tally;

static Mutex control_lock = MUTEX_INITIALIZER;
// Until a test shows interest, a call costs one load here. The benchmark relies on that.
static atomic_bool observing;
static Tally tallies[MAX_NAMES];
static struct {
  char name[MAX_NAME];
  // Counts down to the call that fails. Below zero, every call does.
  long long countdown;
  int error;
  long long failures;
} planted;

static bool matches(const char* pattern, const char* name) {
  return !strcmp(pattern, "*") || !strcmp(pattern, name);
}

// A sweep of failures spares releases, whose failure must leak, and polls, whose number varies.
static bool is_planted(const char* name) {
  bool spared = strstr(name, "Destroy") || strstr(name, "FreeAsync") || strstr(name, "Release") ||
                strstr(name, "Query");
  return spared ? !strcmp(planted.name, name) : matches(planted.name, name);
}

static void count_call(const char* name) {
  for (Tally* tally = tallies; tally < tallies + MAX_NAMES; tally++) {
    if (!tally->calls) strcpy(tally->name, name);
    if (!strcmp(tally->name, name)) {
      tally->calls++;
      return;
    }
  }
}

int doubleObserveCall(const char* symbol) {
  if (!observing) return 0;
  char name[MAX_NAME] = "";
  strncat(name, symbol, strcspn(symbol, "_"));
  mutex_lock(&control_lock);
  count_call(name);
  bool fails = planted.countdown && is_planted(name) && --planted.countdown <= 0;
  int error = fails ? planted.error : 0;
  planted.failures += fails;
  mutex_unlock(&control_lock);
  return error;
}

static long long calls(const char* pattern) {
  long long sum = 0;
  for (size_t i = 0; i < MAX_NAMES; i++) {
    if (matches(pattern, tallies[i].name)) sum += tallies[i].calls;
  }
  return sum;
}

static long long live(const char* resource) {
  static const char* const names[KINDS] = {
      "CONTEXT",     "MEMORY",   "RESERVATION", "PHYSICAL_MEMORY", "STREAM", "EVENT",
      "MODULE",      "FUNCTION", "LINKER",      "GRAPH",           "NODE",   "GRAPH_EXEC",
      "USER_OBJECT", "POOL"};
  for (Kind kind = 0; kind < KINDS; kind++) {
    if (!strcmp(resource, names[kind])) return object_count(kind);
  }
  return -1;
}

static bool plant(const char* failure) {
  planted.failures = 0;
  return sscanf(failure, "%63s %lld %d", planted.name, &planted.countdown, &planted.error) == 3;
}

static const char* after(const char* prefix, const char* text) {
  return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static long long answer(const char* command) {
  const char* rest;
  if ((rest = after("calls ", command))) return calls(rest);
  if ((rest = after("live ", command))) return live(rest);
  if ((rest = after("fail ", command))) return plant(rest) ? 0 : -1;
  if (!strcmp(command, "failures")) return planted.failures;
  if (!strcmp(command, "registered-bytes")) return memory_registered_bytes();
  if (!strcmp(command, "malloc-bytes")) return malloc_bytes();
  if (!strcmp(command, "stale-handle-uses")) return stale_handle_uses;
  return -1;
}

bool control_is_command(const char* name) { return name && after("double: ", name); }

CUresult control_run(const char* name, size_t* result) {
  observing = true;
  mutex_lock(&lock);
  mutex_lock(&control_lock);
  long long value = answer(after("double: ", name));
  mutex_unlock(&control_lock);
  mutex_unlock(&lock);
  VALID(value >= 0 && result);
  *result = (size_t)value;
  return CUDA_SUCCESS;
}

int control_setting(const char* variable, int otherwise) {
  const char* value = getenv(variable);
  return value ? atoi(value) : otherwise;
}

__attribute__((constructor)) static void plant_from_environment(void) {
  const char* failure = getenv("JCUDA_DOUBLE_FAIL");
  if (failure) observing = plant(failure);
}
