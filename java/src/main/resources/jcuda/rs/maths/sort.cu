// A stable radix sort of rows, by one byte in each pass. A block has a tile of THREADS * ITEMS
// keys.
#include "keys.cuh"

// Where in the tile a thread's item is, before ranking.
template <int ITEMS>
INLINE int positionOf(int item) {
  return threadIdx.x / LANES * (LANES * ITEMS) + item * LANES + laneIndex();
}

INLINE u32 lanesWithDigit(u32 digit) {
  u32 lanes = ALL_LANES;
  UNROLLED for (u32 bit = 1; bit < DIGITS; bit *= 2) {
    bool isSet = digit & bit;
    lanes &= vote(isSet) ^ (isSet ? 0 : ALL_LANES);
  }
  return lanes;
}

// Finds where each item goes when the tile is sorted by its digits. Each thread also learns where
// the digit of its own number ends.
template <int ITEMS, class Digit>
INLINE u32 rankTile(u32 (&ranks)[ITEMS], Digit digitAt) {
  __shared__ u32 counts[WARPS][DIGITS];
  u32* ofWarp = counts[threadIdx.x / LANES];
  UNROLLED for (int i = 0; i < DIGITS / LANES; i++) ofWarp[i * LANES + laneIndex()] = 0;
  __syncwarp();
  UNROLLED for (int i = 0; i < ITEMS; i++) {
    u32 digit = digitAt(i), lanes = lanesWithDigit(digit);
    u32 rank = ofWarp[digit] + countBefore(lanes);
    __syncwarp();
    if (lanes >> laneIndex() == 1) ofWarp[digit] = rank + 1;
    __syncwarp();
    ranks[i] = rank * DIGITS + digit;
  }
  __syncthreads();
  u32 total = 0;
  UNROLLED for (int warp = 0; warp < WARPS; warp++) total += counts[warp][threadIdx.x];
  u32 next = sumBeforeThread(total);
  UNROLLED for (int warp = 0; warp < WARPS; warp++) {
    u32 count = counts[warp][threadIdx.x];
    counts[warp][threadIdx.x] = next;
    next += count;
  }
  __syncthreads();
  UNROLLED for (int i = 0; i < ITEMS; i++) ranks[i] = ranks[i] / DIGITS + ofWarp[ranks[i] % DIGITS];
  return next;
}

// Sorts whole rows within a tile. Either result may be null.
template <bool DESCENDING, int ITEMS, class T>
INLINE void sortShortRows(T* values, i64* indexes, const T* in, i64 rows, i64 length,
                          i64 rowsPerTile) {
  __shared__ Key<T> sortedBits[THREADS * ITEMS];
  __shared__ u16 sortedOrigins[THREADS * ITEMS];
  i64 firstRow = blockIdx.x * rowsPerTile, start = firstRow * length;
  u32 count = lesser(rowsPerTile, rows - firstRow) * length;
  // Exact for the numbers within a tile.
  u32 reciprocal = (1u << 31) / u32(length) + 1;
  auto rowOf = [&](u32 origin) { return __umulhi(2 * origin, reciprocal); };
  Key<T> bits[ITEMS];
  u32 origins[ITEMS], ranks[ITEMS];
  UNROLLED for (int i = 0; i < ITEMS; i++) {
    origins[i] = positionOf<ITEMS>(i);
    bits[i] = ((const Key<T>*)in)[start + lesser(origins[i], count - 1)];
  }
  // One more pass brings the keys back to their rows.
  ROLLED for (u32 pass = 0; pass < sizeof(T) + (count > length); pass++) {
    rankTile(ranks, [&](int i) {
      u32 digit = pass < sizeof(T) ? digitOf<T, DESCENDING>(bits[i], 8 * pass) : rowOf(origins[i]);
      return origins[i] < count ? digit : DIGITS - 1;
    });
    UNROLLED for (int i = 0; i < ITEMS; i++) {
      sortedBits[ranks[i]] = bits[i];
      sortedOrigins[ranks[i]] = origins[i];
    }
    __syncthreads();
    UNROLLED for (int i = 0; i < ITEMS; i++) {
      bits[i] = sortedBits[positionOf<ITEMS>(i)];
      origins[i] = sortedOrigins[positionOf<ITEMS>(i)];
    }
  }
  UNROLLED for (int i = 0; i < ITEMS; i++) {
    u32 at = positionOf<ITEMS>(i);
    if (at < count && values) ((Key<T>*)values)[start + at] = bits[i];
    if (at < count && indexes) indexes[start + at] = origins[i] - rowOf(origins[i]) * u32(length);
  }
}

// One tile of a row that has several.
template <int ITEMS>
struct RowTile {
  i64 row, first;
  int count;

  INLINE RowTile(i64 length, i64 tiles)
      : row(blockIdx.x / u32(tiles)),
        first(i64(blockIdx.x % u32(tiles)) * (THREADS * ITEMS)),
        count(lesser<i64>(THREADS * ITEMS, length - first)) {}
};

// `counts` is [rows, tiles, DIGITS].
template <bool DESCENDING, int ITEMS, class I, class T>
INLINE void countDigits(I* counts, const T* in, i64 length, i64 tiles, i64 shift) {
  RowTile<ITEMS> tile(length, tiles);
  counts[threadIndex()] = countTile<T, DESCENDING, ITEMS>(
      in + tile.row * length + tile.first, tile.count, shift, [](Key<T>) { return true; });
}

// Moves each key to its place for this digit. `upTo` has the counts, summed up over the tiles. The
// first pass has no indexes to read, and the last writes them as `finalIndexes`.
template <bool DESCENDING, int ITEMS, bool INDEXES, class T, class I>
INLINE void moveByDigit(T* out, I* outIndexes, i64* finalIndexes, const T* in, const I* inIndexes,
                        const I* upTo, i64 length, i64 tiles, i64 shift) {
  __shared__ union {
    Key<T> bits[THREADS * ITEMS];
    I indexes[INDEXES ? THREADS * ITEMS : 1];
  } sorted;
  __shared__ I moves[DIGITS];
  RowTile<ITEMS> tile(length, tiles);
  i64 rowStart = tile.row * length;
  const Key<T>* from = (const Key<T>*)in + rowStart + tile.first;
  Key<T> bits[ITEMS];
  UNROLLED for (int i = 0; i < ITEMS; i++) bits[i] =
      from[lesser(positionOf<ITEMS>(i), tile.count - 1)];
  I inRow = upTo[((tile.row + 1) * tiles - 1) * DIGITS + threadIdx.x],
    upToTile = upTo[threadIndex()];

  u32 ranks[ITEMS];
  u32 digitEnd = rankTile(ranks, [&](int i) {
    return positionOf<ITEMS>(i) < tile.count ? digitOf<T, DESCENDING>(bits[i], shift) : DIGITS - 1;
  });
  UNROLLED for (int i = 0; i < ITEMS; i++) sorted.bits[ranks[i]] = bits[i];
  moves[threadIdx.x] = sumBeforeThread(inRow) + upToTile - lesser<u32>(digitEnd, tile.count);
  __syncthreads();

  I targets[ITEMS];
  UNROLLED for (int i = 0; i < ITEMS; i++) {
    int at = i * THREADS + threadIdx.x;
    Key<T> key = sorted.bits[at];
    targets[i] = moves[digitOf<T, DESCENDING>(key, shift)] + at;
    if (at < tile.count && (!INDEXES || out)) ((Key<T>*)out + rowStart)[targets[i]] = key;
  }
  if constexpr (INDEXES) {
    I indexes[ITEMS];
    UNROLLED for (int i = 0; i < ITEMS; i++) {
      I at = I(tile.first) + lesser(positionOf<ITEMS>(i), tile.count - 1);
      indexes[i] = inIndexes ? (inIndexes + rowStart)[at] : at;
    }
    __syncthreads();
    UNROLLED for (int i = 0; i < ITEMS; i++) sorted.indexes[ranks[i]] = indexes[i];
    __syncthreads();
    UNROLLED for (int i = 0; i < ITEMS; i++) {
      int at = i * THREADS + threadIdx.x;
      if (at < tile.count && outIndexes) (outIndexes + rowStart)[targets[i]] = sorted.indexes[at];
      if (at < tile.count && finalIndexes)
        (finalIndexes + rowStart)[targets[i]] = sorted.indexes[at];
    }
  }
}
