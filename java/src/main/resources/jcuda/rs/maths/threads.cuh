// How the threads of a block, and those of a warp, work together.
#include "types.cuh"

// NVRTC would give each constexpr number a place in device memory.
enum : int { THREADS = 256, LANES = 32, WARPS = THREADS / LANES };
#define ALL_LANES 0xffffffffu

#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

INLINE int laneIndex() { return threadIdx.x % LANES; }
INLINE i64 threadIndex() { return i64(blockIdx.x) * THREADS + threadIdx.x; }
INLINE i64 warpIndex() { return i64(blockIdx.x) * WARPS + threadIdx.x / LANES; }
INLINE u32 vote(bool yes) { return __ballot_sync(ALL_LANES, yes); }

// How many of the lanes before this one are in the set.
INLINE int countBefore(u32 lanes) { return __popc(lanes & ((1u << laneIndex()) - 1)); }

// Neighbouring elements, which are loaded and stored at once.
template <class T, int V>
struct Pack {
  T at[V];
};

// The value that another lane has.
template <class T>
INLINE T fromLane(T value, int lane) {
  if constexpr (sizeof(T) < 4) {
    using W = Word<sizeof(T)>;
    return bitCast<T>(W(__shfl_sync(ALL_LANES, u32(bitCast<W>(value)), lane)));
  } else {
    auto words = bitCast<Pack<u32, sizeof(T) / 4>>(value);
    UNROLLED for (u32& word : words.at) word = __shfl_sync(ALL_LANES, word, lane);
    return bitCast<T>(words);
  }
}

// The sum of this lane's value and of those before it.
template <class T, class Add>
INLINE T sumUpToLane(T value, Add add) {
  UNROLLED for (int distance = 1; distance < LANES; distance *= 2) {
    T earlier = fromLane(value, (laneIndex() - distance) & (LANES - 1));
    if (laneIndex() >= distance) value = add(earlier, value);
  }
  return value;
}

// The sum of the counts of the block's earlier threads.
template <class T>
INLINE T sumBeforeThread(T count) {
  __shared__ T ofWarp[WARPS];
  T sum = sumUpToLane(count, [](T a, T b) { return a + b; });
  __syncthreads();
  if (laneIndex() == LANES - 1) ofWarp[threadIdx.x / LANES] = sum;
  __syncthreads();
  UNROLLED for (int warp = 0; warp < WARPS - 1; warp++) {
    if (warp < int(threadIdx.x / LANES)) sum += ofWarp[warp];
  }
  return sum - count;
}

template <int V, class T>
INLINE Pack<T, V> loadPack(const T* from) {
  Word<V * sizeof(T)> word = *(const Word<V * sizeof(T)>*)from;
  return bitCast<Pack<T, V>>(word);
}

template <int V, class T>
INLINE void storePack(T* to, const Pack<T, V>& pack) {
  *(Word<V * sizeof(T)>*)to = bitCast<Word<V * sizeof(T)>>(pack);
}

// Stores those elements of the pack that lie before the end.
template <int V, class T>
INLINE void storeBefore(T* to, i64 at, i64 end, const Pack<T, V>& pack) {
  if (at + V <= end) {
    storePack(to + at, pack);
  } else {
    UNROLLED for (int v = 0; v < V; v++) {
      if (at + v < end) to[at + v] = pack.at[v];
    }
  }
}

// Tells the host of an index that is out of range. See Faults.java.
INLINE void report(i64* fault, i64 index) {
  fault[1] = index;
  fault[0] = 1;
}
