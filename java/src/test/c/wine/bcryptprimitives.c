// Rust's standard library imports this function, which Windows 10 has and Wine 8 lacks.

#include <windows.h>
// Needs the types of windows.h.
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE* data, SIZE_T size) {
  return RtlGenRandom(data, (ULONG)size);
}
