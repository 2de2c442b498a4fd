// Sums and counts in bins, by atomic additions.
#include "threads.cuh"

// Each kind of key says which bin it falls in, or -1 for none.
template <class T>
struct Labels {
  using Element = T;
  const T* keys;
  i64* fault;

  INLINE i64 bin(T key, i64 bins) const {
    if (u64(key) < u64(bins)) return key;
    report(fault, key);
    return -1;
  }
};

// The edges decide, since the quotient may be rounded across one. The last bin has both its edges.
template <class T, class E>
struct Intervals {
  using Element = T;
  const T* keys;
  const E* edges;
  f64 binsPerUnit;

  INLINE i64 bin(T key, i64 bins) const {
    E x = cast<E>(key), low = __ldg(edges);
    if (!(x >= low && x <= __ldg(edges + bins))) return -1;
    int last = bins - 1, guess = int(lesser(E(last), (x - low) * E(binsPerUnit)));
    guess = lesser(guess, last);
    while (x < __ldg(edges + guess)) guess--;
    while (guess < last && x >= __ldg(edges + guess + 1)) guess++;
    return guess;
  }
};

struct Ones {
  INLINE u32 operator[](i64) const { return 1; }
};

// A block adds a run of rows, in 2^columnBits of the columns. With SHARED it first does so in its
// own table of type Local. There a bin has 2^slotBits slots: the columns, repeated so that fewer
// threads meet.
template <class Local, bool SHARED, class Total, class Keys, class Values>
INLINE void addToBins(Total* totals, i64 bins, i64 rows, i64 width, i64 rowsPerBlock,
                      i64 columnBits, i64 slotBits, Keys keys, Values values) {
  constexpr int U = 8, TABLE_BYTES = 32768;
  __shared__ Local table[SHARED ? TABLE_BYTES / sizeof(Local) : 1];
  int columns = 1 << columnBits, slots = 1 << slotBits, step = THREADS >> columnBits;
  u32 strips = (width + columns - 1) >> columnBits;
  i64 column = i64(blockIdx.x % strips) * columns + (threadIdx.x & (columns - 1));
  i64 first = blockIdx.x / strips * rowsPerBlock;
  int count = column < width ? lesser(rowsPerBlock, rows - first) : 0;
  if (SHARED) {
    for (int i = threadIdx.x; i < bins * slots; i += THREADS) table[i] = 0;
    __syncthreads();
  }
  for (int row = threadIdx.x >> columnBits; row < count; row += U * step) {
    typename Keys::Element found[U];
    Local added[U];
    UNROLLED for (int u = 0; u < U; u++) {
      i64 at = first + lesser(row + u * step, count - 1);
      found[u] = keys.keys[at];
      added[u] = cast<Local>(values[at * width + column]);
    }
    UNROLLED for (int u = 0; u < U; u++) {
      i64 bin = row + u * step < count ? keys.bin(found[u], bins) : -1;
      if (bin < 0) continue;
      if constexpr (SHARED) {
        atomicAdd(&table[int(bin) * slots + (threadIdx.x & (slots - 1))], added[u]);
      } else {
        atomicAdd(&totals[bin * width + column], Total(added[u]));
      }
    }
  }
  if (SHARED) {
    __syncthreads();
    for (int bin = threadIdx.x >> columnBits; count > 0 && bin < bins; bin += step) {
      Total sum = 0;
      for (int slot = threadIdx.x & (columns - 1); slot < slots; slot += columns) {
        sum += table[bin * slots + slot];
      }
      if (sum != 0) atomicAdd(&totals[bin * width + column], sum);
    }
  }
}

// Marks which of the whole numbers from `lowest` on occur.
template <int U, class T>
INLINE void markPresent(bool* isPresent, const T* values, i64 count, i64 lowest) {
  T found[U];
  UNROLLED for (int u = 0; u < U; u++) {
    found[u] = values[lesser((i64(blockIdx.x) * U + u) * THREADS + threadIdx.x, count - 1)];
  }
  UNROLLED for (T value : found) {
    bool& mark = isPresent[u64(value) - u64(lowest)];
    // Most marks are set already, and a read of those stays in the cache.
    if (!mark) mark = true;
  }
}
