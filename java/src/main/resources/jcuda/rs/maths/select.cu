// The k smallest or largest of each row. Of equal elements, the earlier wins.
#include "chunks.cuh"
#include "keys.cuh"
#include "views.cuh"

template <class T, class I, bool LARGEST>
struct Candidate {
  Key<T> bits;
  I index;

  INLINE Key<T> key() const {
    return index == highest<I>() ? Key<T>(~Key<T>(0)) : keyOf<T, LARGEST>(bits);
  }
  INLINE bool beats(Candidate other) const {
    return key() < other.key() || (key() == other.key() && index < other.index);
  }
};

// For k up to 32. A warp goes through a chunk, and its lanes hold the best so far, in order. The
// last chunk of a row also takes what is left over.
template <bool LARGEST, class I, int V, int U, class T, int K, class F, class... In>
INLINE void selectFew(T* values, i64* indexes, Shape<K> rows, i64 length, i64 chunkLength,
                      i64 chunks, i64 k, F formula, In... in) {
  using Entry = Candidate<T, I, LARGEST>;
  i64 row = warpIndex() / chunks, chunk = warpIndex() % chunks;
  if (row >= rows.count()) return;
  I end = I(chunk == chunks - 1 ? length : (chunk + 1) * chunkLength);
  Place<I, K + 1> place;
  rows.locate(I(row), place.at);
  Entry held = {0, highest<I>()};
  Key<T> lastKey = held.key();
  I lastIndex = held.index;
  for (I start = I(chunk * chunkLength); start < end; start += U * LANES * V) {
    Pack<T, V> packs[U];
    UNROLLED for (int u = 0; u < U; u++) {
      place.at[K] = lesser<I>(start + (u * LANES + laneIndex()) * V, end - V);
      packs[u] = evaluate<V>(place, formula, in...);
    }
    Key<T> keys[U * V], best = ~Key<T>(0);
    UNROLLED for (int i = 0; i < U * V; i++) {
      keys[i] = keyOf<T, LARGEST>(bitCast<Key<T>>(packs[i / V].at[i % V]));
      best = lesser(best, keys[i]);
    }
    if (!vote(best <= lastKey)) continue;
    UNROLLED for (int i = 0; i < U * V; i++) {
      Entry own = {bitCast<Key<T>>(packs[i / V].at[i % V]),
                   start + (i / V * LANES + laneIndex()) * V + i % V};
      u32 lanes = vote(own.index < end &&
                       (keys[i] < lastKey || (keys[i] == lastKey && own.index < lastIndex)));
      if (!lanes) continue;
      ROLLED for (; lanes; lanes &= lanes - 1) {
        Entry entering = fromLane(own, __ffs(lanes) - 1);
        Entry above = fromLane(held, (laneIndex() - 1) & (LANES - 1));
        u32 beaten = vote(entering.beats(held));
        if (beaten >> laneIndex() & 1) held = countBefore(beaten) ? above : entering;
      }
      lastKey = fromLane(held.key(), k - 1);
      lastIndex = fromLane(held.index, k - 1);
    }
  }
  if (laneIndex() < k) {
    values[warpIndex() * k + laneIndex()] = bitCast<T>(held.bits);
    indexes[warpIndex() * k + laneIndex()] = held.index;
  }
}

// For a larger k, the key of a row's k-th element is found digit by digit, from the highest.
struct Bound {
  u64 key, smaller;
};

template <bool LARGEST, int ITEMS, class T>
INLINE void countWithinBound(u64* counts, const u64* bounds, const T* in, i64 length, i64 tiles,
                             i64 shift) {
  i64 row = blockIdx.x / u32(tiles), first = i64(blockIdx.x % u32(tiles)) * (THREADS * ITEMS);
  Key<T> bound = ((const Bound*)bounds)[row].key, known = ~0ull << shift << 8;
  u32 count = countTile<T, LARGEST, ITEMS>(
      in + row * length + first, lesser<i64>(THREADS * ITEMS, length - first), shift,
      [&](Key<T> bits) { return (keyOf<T, LARGEST>(bits) & known) == bound; });
  if (count) atomicAdd(&counts[row * DIGITS + threadIdx.x], u64(count));
}

// It also zeroes the counts for the next digit.
INLINE void narrowBound(u64* bounds, u64* counts, i64 k, i64 shift) {
  Bound* bound = (Bound*)bounds + blockIdx.x;
  Bound old = *bound;
  u64 count = counts[threadIndex()], smaller = old.smaller + sumBeforeThread(count);
  counts[threadIndex()] = 0;
  if (smaller < k && k <= smaller + count) *bound = {old.key | u64(threadIdx.x) << shift, smaller};
}

// Without WRITES it counts each chunk's keys below and at the bound, into `tallies`. With WRITES
// these have been summed up, and it writes the chosen elements in the order of their indexes.
template <bool LARGEST, bool WRITES, class T>
INLINE void collect(T* values, i64* indexes, i64* tallies, const u64* bounds, const T* in, i64 rows,
                    i64 length, i64 chunkLength, i64 chunks, i64 k) {
  constexpr int U = 8;
  Chunk chunk(length, chunkLength, chunks);
  i64 row = chunk.number / chunks, *tally = tallies + 2 * chunk.number;
  if (row >= rows) return;
  Bound bound = ((const Bound*)bounds)[row];
  i64 below = WRITES && !chunk.isFirst ? tally[-2] : 0,
      at = WRITES && !chunk.isFirst ? tally[-1] : 0;
  i64 wantedAt = k - bound.smaller;
  if (WRITES && below == tally[0] && (at == tally[1] || at >= wantedAt)) return;
  for (i64 start = chunk.start; start < chunk.end; start += U * LANES) {
    Pack<T, 1> packs[U];
    loadPacks(packs, in, start, chunk.end);
    UNROLLED for (int u = 0; u < U; u++) {
      i64 index = start + u * LANES + laneIndex();
      Key<T> key = keyOf<T, LARGEST>(bitCast<Key<T>>(packs[u]));
      bool isBelow = index < chunk.end && key < bound.key,
           isAt = index < chunk.end && key == bound.key;
      u32 lanesBelow = vote(isBelow), lanesAt = vote(isAt);
      i64 earlierAt = at + countBefore(lanesAt);
      if (WRITES && (isBelow || (isAt && earlierAt < wantedAt))) {
        i64 to = row * k + below + countBefore(lanesBelow) + lesser(earlierAt, wantedAt);
        values[to] = packs[u].at[0];
        indexes[to] = index - row * length;
      }
      below += __popc(lanesBelow);
      at += __popc(lanesAt);
    }
  }
  if (!WRITES && laneIndex() == 0) tally[0] = below, tally[1] = at;
}
