// Prefix sums and filters. A line is cut into chunks, whose sums are found first.
#include "arithmetic.cuh"
#include "chunks.cuh"

template <int V, int U, class A, class S>
INLINE void sumRowChunks(A* sums, const S* in, i64 rows, i64 length, i64 chunkLength, i64 chunks) {
  Chunk chunk(length, chunkLength, chunks);
  if (chunk.number >= rows * chunks) return;
  A sum = cast<A>(0);
  for (i64 start = chunk.start; start < chunk.end; start += U * LANES * V) {
    Pack<S, V> packs[U];
    loadPacks(packs, in, start, chunk.end);
    UNROLLED for (int i = 0; i < U * V; i++) sum = fn::add(sum, cast<A>(packs[i / V].at[i % V]));
  }
  sum = sumUpToLane(sum, [](A a, A b) { return fn::add(a, b); });
  if (laneIndex() == LANES - 1) sums[chunk.number] = sum;
}

// `upTo` has the prefix sums of each row's chunks.
template <int V, int U, class T, class A, class S>
INLINE void scanRows(T* out, const A* upTo, const S* in, i64 rows, i64 length, i64 chunkLength,
                     i64 chunks) {
  Chunk chunk(length, chunkLength, chunks);
  if (chunk.number >= rows * chunks) return;
  A earlier = chunk.isFirst ? cast<A>(0) : upTo[chunk.number - 1];
  A carried = cast<A>(0);
  for (i64 start = chunk.start; start < chunk.end; start += U * LANES * V) {
    Pack<S, V> packs[U];
    loadPacks(packs, in, start, chunk.end);
    UNROLLED for (int u = 0; u < U; u++) {
      if (start + u * LANES * V >= chunk.end) break;
      A own[V];
      own[0] = cast<A>(packs[u].at[0]);
      UNROLLED for (int v = 1; v < V; v++) own[v] = fn::add(own[v - 1], cast<A>(packs[u].at[v]));
      A upToLane = sumUpToLane(own[V - 1], [](A a, A b) { return fn::add(a, b); });
      A beforeLane = fromLane(upToLane, (laneIndex() - 1) & (LANES - 1));
      A before = laneIndex() == 0 ? carried : fn::add(carried, beforeLane);
      carried = fn::add(carried, fromLane(upToLane, LANES - 1));
      Pack<T, V> sums;
      UNROLLED for (int v = 0; v < V; v++) {
        sums.at[v] = cast<T>(fn::add(earlier, fn::add(before, own[v])));
      }
      storeBefore(out, start + (u * LANES + laneIndex()) * V, chunk.end, sums);
    }
  }
}

// For a tensor of [outer, length, inner], of which a thread has one chunk of one column. It writes
// either every prefix sum, or only the chunk's sum.
template <bool WRITES_ALL, class T, class A, class S>
INLINE void scanColumns(T* out, const A* upTo, const S* in, i64 outer, i64 length, i64 inner,
                        i64 chunkLength, i64 chunks) {
  constexpr int U = 8;
  i64 number = threadIndex(), line = number / inner, first = line % chunks * chunkLength;
  if (line >= outer * chunks) return;
  i64 at = (line / chunks * length + first) * inner + number % inner;
  A sum = WRITES_ALL && first > 0 ? upTo[number - inner] : cast<A>(0);
  for (i64 left = lesser(chunkLength, length - first); left > 0; left -= U, at += U * inner) {
    S values[U];
    UNROLLED for (int u = 0; u < U; u++) values[u] = u < left ? in[at + u * inner] : cast<S>(0);
    UNROLLED for (int u = 0; u < U; u++) {
      sum = fn::add(sum, cast<A>(values[u]));
      if (WRITES_ALL && u < left) out[at + u * inner] = cast<T>(sum);
    }
  }
  if (!WRITES_ALL) out[number] = cast<T>(sum);
}

// Writes the marked values, or their indexes, in their order.
template <bool INDEXES, class T>
INLINE void compact(T* out, const T* in, const bool* marks, const i64* upTo, i64 length,
                    i64 chunkLength, i64 chunks) {
  constexpr int U = 8;
  Chunk chunk(length, chunkLength, chunks);
  if (chunk.number >= chunks) return;
  i64 next = chunk.isFirst ? 0 : upTo[chunk.number - 1];
  if (next == upTo[chunk.number]) return;
  for (i64 start = chunk.start; start < chunk.end; start += U * LANES) {
    Pack<u8, 1> marked[U];
    Pack<T, 1> values[U];
    loadPacks(marked, (const u8*)marks, start, chunk.end);
    if constexpr (!INDEXES) loadPacks(values, in, start, chunk.end);
    UNROLLED for (int u = 0; u < U; u++) {
      if constexpr (INDEXES) values[u].at[0] = start + u * LANES + laneIndex();
      u32 lanes = vote(marked[u].at[0]);
      if (marked[u].at[0]) out[next + countBefore(lanes)] = values[u].at[0];
      next += __popc(lanes);
    }
  }
}
