// Stands in for nvJitLink before 12.3, whose functions have only suffixed names.
static int linker;

int __nvJitLinkCreate_12_0(int** handle) {
  *handle = &linker;
  return 0;
}

// The status is NVJITLINK_ERROR_INVALID_INPUT, for any handle but the one above.
int __nvJitLinkComplete_12_0(int* handle) { return handle == &linker ? 0 : 3; }
