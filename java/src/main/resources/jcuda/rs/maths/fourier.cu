// What cuFFT needs of a spectrum that it turns into real numbers.
#include "threads.cuh"

// The lowest frequency of the last axis, and for an even length the highest, are their own mirror
// images. NumPy ignores the part of them that is not, while cuFFT's result would be undefined.
template <class T>
INLINE void makeHermitian(Complex<T>* spectrum, i64 lines, i64 planes, i64 rows, i64 length) {
  i64 line = threadIndex(), row = line % rows, plane = line / rows % planes, half = length / 2 + 1;
  i64 mirror = line + ((planes - plane) % planes - plane) * rows + (rows - row) % rows - row;
  if (line >= lines || mirror < line) return;
  for (int end = 0; end < 2 - length % 2; end++) {
    Complex<T>&a = spectrum[line * half + end * (half - 1)],
    &b = spectrum[mirror * half + end * (half - 1)];
    T re = a.re / 2 + b.re / 2, im = mirror == line ? 0 : a.im / 2 - b.im / 2;
    a = {re, im};
    b = {re, -im};
  }
}
