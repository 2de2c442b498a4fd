// Rows that are cut into chunks, one for each warp.
#include "threads.cuh"

// The part of a row that one warp has.
struct Chunk {
  i64 number, start, end;
  bool isFirst;

  INLINE Chunk(i64 length, i64 chunkLength, i64 chunks) : number(warpIndex()) {
    i64 row = number / chunks, within = number % chunks * chunkLength;
    start = row * length + within;
    end = row * length + lesser(length, within + chunkLength);
    isFirst = within == 0;
  }
};

// Loads U packs for each lane, with zeroes past the end.
template <int V, int U, class S>
INLINE void loadPacks(Pack<S, V> (&packs)[U], const S* in, i64 start, i64 end) {
  i64 first = start + laneIndex() * V;
  if (start + U * LANES * V <= end) {
    UNROLLED for (int u = 0; u < U; u++) packs[u] = loadPack<V>(in + first + u * LANES * V);
    return;
  }
  UNROLLED for (int u = 0; u < U; u++) {
    UNROLLED for (int v = 0; v < V; v++) {
      i64 at = first + u * LANES * V + v;
      packs[u].at[v] = at < end ? in[at] : cast<S>(0);
    }
  }
}
