// Stands in for the release of NVRTC that the build describes, in the tests of the search.
#include <string.h>

static const int targets[] = {TARGETS};

int nvrtcVersion(int* major, int* minor) {
  *major = MAJOR;
  *minor = MINOR;
  return 0;
}

int nvrtcGetNumSupportedArchs(int* count) {
  *count = sizeof targets / sizeof *targets;
  return 0;
}

int nvrtcGetSupportedArchs(int* list) {
  memcpy(list, targets, sizeof targets);
  return 0;
}
