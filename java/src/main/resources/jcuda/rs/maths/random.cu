// Random numbers from Philox 4x32-10, by Salmon, Moraes, Dror and Shaw.
#include "threads.cuh"

struct Bits {
  u32 at[4];
  INLINE u64 pair(int i) const { return u64(at[2 * i + 1]) << 32 | at[2 * i]; }
};

INLINE Bits philox(Bits x, u32 key0, u32 key1) {
  UNROLLED for (int round = 0; round < 10; round++, key0 += 0x9e3779b9, key1 += 0xbb67ae85) {
    u64 a = u64(x.at[0]) * 0xd2511f53, b = u64(x.at[2]) * 0xcd9e8d57;
    x = {u32(b >> 32) ^ x.at[1] ^ key0, u32(b), u32(a >> 32) ^ x.at[3] ^ key1, u32(a)};
  }
  return x;
}

// Each distribution makes V elements from 128 bits.
template <class T>
struct Uniform {
  static constexpr int V = same<T, f64> ? 2 : 4;

  // It takes no more bits than the type holds, so that nothing is rounded up to 1.
  INLINE Pack<T, V> draw(Bits bits) const {
    constexpr int DIGITS = same<T, f16> ? 11 : same<T, bf16> ? 8 : 24;
    Pack<T, V> pack;
    UNROLLED for (int v = 0; v < V; v++) {
      pack.at[v] = same<T, f64> ? cast<T>((bits.pair(v % 2) >> 11) * 0x1p-53)
                                : cast<T>((bits.at[v] >> (32 - DIGITS)) * (1.0f / (1 << DIGITS)));
    }
    return pack;
  }
};

// By the method of Box and Muller.
template <class T>
struct Normal {
  static constexpr int V = same<T, f64> ? 2 : 4;

  INLINE Pack<T, V> draw(Bits bits) const {
    if constexpr (same<T, f64>) {
      f64 radius = sqrt(-2 * log(((bits.pair(0) >> 11) + 1) * 0x1p-53)), sine, cosine;
      sincospi((bits.pair(1) >> 11) * 0x1p-52, &sine, &cosine);
      return {radius * cosine, radius * sine};
    } else {
      Pack<T, V> pack;
      UNROLLED for (int v = 0; v < V; v += 2) {
        f32 radius = sqrtf(-2 * logf((bits.at[v] + 0.5f) * 0x1p-32f));
        f32 angle = i32(bits.at[v + 1]) * (3.14159265f * 0x1p-31f);
        pack.at[v] = cast<T>(radius * __cosf(angle));
        pack.at[v + 1] = cast<T>(radius * __sinf(angle));
      }
      return pack;
    }
  }
};

// A fraction of 32 bits more than the range has, or better, is scaled to it.
template <class T, bool IS_WIDE>
struct Integers {
  static constexpr int V = IS_WIDE ? 1 : 2;
  i64 low, range;

  INLINE Pack<T, V> draw(Bits bits) const {
    Pack<T, V> pack;
    UNROLLED for (int v = 0; v < V; v++) {
      u64 fraction = bits.pair(v) * u64(range);
      bool carries = IS_WIDE && fraction + __umul64hi(bits.pair(1), range) < fraction;
      pack.at[v] = T(low + __umul64hi(bits.pair(v), range) + carries);
    }
    return pack;
  }
};

// In a graph, `runs` differs from one run to the next.
template <int U, class T, class Distribution>
INLINE void draw(T* out, i64 count, i64 seed, i64 call, const i64* runs,
                 Distribution distribution) {
  u32 run = runs ? *runs : 0;
  UNROLLED for (int u = 0; u < U; u++) {
    i64 pack = (i64(blockIdx.x) * U + u) * THREADS + threadIdx.x;
    Bits counter = {u32(pack), u32(pack >> 32) | u32(call >> 32) << 12, u32(call), run};
    auto drawn = distribution.draw(philox(counter, u32(seed), u32(seed >> 32)));
    storeBefore(out, pack * Distribution::V, count, drawn);
  }
}
