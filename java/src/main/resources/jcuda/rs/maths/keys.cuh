// Elements as unsigned keys in the order of sorting, and the keys' digits.
#include "threads.cuh"

// A block has one thread for each digit.
enum : int { DIGITS = 256 };

template <class T>
using Key = Word<sizeof(T)>;

// Both zeroes are equal, and all NaNs are equal and above infinity.
template <class T, bool DESCENDING>
INLINE Key<T> keyOf(Key<T> bits) {
  using K = Key<T>;
  constexpr K SIGN = K(1) << (8 * sizeof(K) - 1);
  K key = isSigned<T> ? K(bits ^ SIGN) : bits;
  if constexpr (isReal<T> || isHalf<T>) {
    constexpr int FRACTION_BITS = same<T, f64> ? 52 : same<T, f32> ? 23 : same<T, f16> ? 10 : 7;
    constexpr K INFINITE = (SIGN - 1) >> FRACTION_BITS << FRACTION_BITS;
    K size = bits & (SIGN - 1);
    key = size > INFINITE ? K(~K(0)) : bits & SIGN ? K(SIGN - size) : K(SIGN + size);
  }
  return DESCENDING ? K(~key) : key;
}

template <class T, bool DESCENDING>
INLINE u32 digitOf(Key<T> bits, int shift) {
  return u32(keyOf<T, DESCENDING>(bits) >> shift) & (DIGITS - 1);
}

// Counts the digits of up to THREADS * ITEMS keys that pass a test. Each thread gets its digit's.
template <class T, bool DESCENDING, int ITEMS, class Test>
INLINE u32 countTile(const T* tile, int count, int shift, Test passes) {
  __shared__ u32 counts[DIGITS];
  counts[threadIdx.x] = 0;
  Key<T> bits[ITEMS];
  UNROLLED for (int i = 0; i < ITEMS; i++) {
    bits[i] = ((const Key<T>*)tile)[lesser<int>(i * THREADS + threadIdx.x, count - 1)];
  }
  __syncthreads();
  UNROLLED for (int i = 0; i < ITEMS; i++) {
    if (int(i * THREADS + threadIdx.x) < count && passes(bits[i])) {
      atomicAdd(&counts[digitOf<T, DESCENDING>(bits[i], shift)], 1u);
    }
  }
  __syncthreads();
  return counts[threadIdx.x];
}
