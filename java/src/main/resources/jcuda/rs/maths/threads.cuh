// How the threads of a block, and those of a warp, work together.
#include "types.cuh"

constexpr int THREADS = 256, LANES = 32, WARPS = THREADS / LANES;
constexpr u32 ALL_LANES = ~0u;

#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

__forceinline__ int laneIndex() { return threadIdx.x % LANES; }
__forceinline__ i64 threadIndex() { return i64(blockIdx.x) * THREADS + threadIdx.x; }
__forceinline__ i64 warpIndex() { return i64(blockIdx.x) * WARPS + threadIdx.x / LANES; }
__forceinline__ u32 vote(bool yes) { return __ballot_sync(ALL_LANES, yes); }

// How many of the lanes before this one are in the set.
__forceinline__ int countBefore(u32 lanes) { return __popc(lanes & ((1u << laneIndex()) - 1)); }

// The value that another lane has.
template <class T>
__forceinline__ T fromLane(T value, int lane) {
  u32 words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof value);
  UNROLLED for (u32& word : words) word = __shfl_sync(ALL_LANES, word, lane);
  memcpy(&value, words, sizeof value);
  return value;
}

// The sum of this lane's value and of those before it.
template <class T, class Add>
__forceinline__ T sumUpToLane(T value, Add add) {
  UNROLLED for (int distance = 1; distance < LANES; distance *= 2) {
    T earlier = fromLane(value, (laneIndex() - distance) & (LANES - 1));
    if (laneIndex() >= distance) value = add(earlier, value);
  }
  return value;
}

// The sum of the counts of the block's earlier threads.
template <class T>
__forceinline__ T sumBeforeThread(T count) {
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

// Neighbouring elements, which are loaded and stored at once.
template <class T, int V>
struct Pack {
  T at[V];
};

template <int V, class T>
__forceinline__ Pack<T, V> loadPack(const T* from) {
  Word<V * sizeof(T)> word = *(const Word<V * sizeof(T)>*)from;
  return bitCast<Pack<T, V>>(word);
}

template <int V, class T>
__forceinline__ void storePack(T* to, const Pack<T, V>& pack) {
  *(Word<V * sizeof(T)>*)to = bitCast<Word<V * sizeof(T)>>(pack);
}

// Stores those elements of the pack that lie before the end.
template <int V, class T>
__forceinline__ void storeBefore(T* to, i64 at, i64 end, const Pack<T, V>& pack) {
  if (at + V <= end) {
    storePack(to + at, pack);
  } else {
    UNROLLED for (int v = 0; v < V; v++) {
      if (at + v < end) to[at + v] = pack.at[v];
    }
  }
}

// Tells the host of a bad index or matrix. See Faults.java.
__forceinline__ void report(i64* fault, i64 kind, i64 value) {
  fault[1] = value;
  fault[0] = kind;
}
constexpr i64 BAD_INDEX = 1, BAD_MATRIX = 2;
