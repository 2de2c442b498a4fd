// A formula for each element.
#include "views.cuh"

// A thread takes U packs of V elements. One axis alone may end in a tail of fewer than V.
template <class I, int V, int U, int N, class Out, class F, class... In>
INLINE void map(Shape<N> shape, i64 tail, Out out, F formula, In... in) {
  using T = typename Out::Element;
  I first = I(blockIdx.x) * (THREADS * U) + threadIdx.x;
  if (first + (U - 1) * THREADS < I(shape.count())) {
    // All loads are under way before the first store.
    Pack<T, V> results[U];
    UNROLLED for (int u = 0; u < U; u++) {
      auto place = shape.template place<V>(first + u * THREADS);
      results[u] = castPack<T>(evaluate<V>(place, formula, in...));
    }
    UNROLLED for (int u = 0; u < U; u++) {
      storePack(out.address(shape.template place<V>(first + u * THREADS)), results[u]);
    }
  } else {
    ROLLED for (I flat = first; flat < I(shape.count()); flat += THREADS) {
      auto place = shape.template place<V>(flat);
      storePack(out.address(place), castPack<T>(evaluate<V>(place, formula, in...)));
    }
  }
  if constexpr (N == 1 && V > 1) {
    if (first < I(tail)) {
      Place<I, 1> place = {I(shape.count()) * V + first};
      storePack(out.address(place), castPack<T>(evaluate<1>(place, formula, in...)));
    }
  }
}

// A square of the last two axes, of which each thread has a part of one column.
template <class I, int N, int SIDE>
struct Tile {
  static constexpr int STEP = THREADS / SIDE, ITEMS = SIDE / STEP;
  Place<I, N> corner;
  I rows, columns;

  INLINE int row(int item) const { return threadIdx.x / SIDE + item * STEP; }
  INLINE int column() const { return threadIdx.x % SIDE; }

  // Past an edge it is the nearest place within.
  INLINE Place<I, N> place(int row, int column) const {
    Place<I, N> found = corner;
    found.at[N - 2] = lesser(corner.at[N - 2] + row, rows - 1);
    found.at[N - 1] = lesser(corner.at[N - 1] + column, columns - 1);
    return found;
  }

  template <class In>
  INLINE auto load(const In& in) const {
    Pack<typename In::Element, ITEMS> items;
    UNROLLED for (int i = 0; i < ITEMS; i++) {
      items.at[i] = in.template load<1>(place(row(i), column())).at[0];
    }
    return items;
  }

  // It is read along its own rows, and turned in shared memory.
  template <class T>
  INLINE Pack<T, ITEMS> load(const View<T, N, TRANSPOSED>& in) const {
    Pack<Word<sizeof(T)>, ITEMS> words;
    UNROLLED for (int i = 0; i < ITEMS; i++) {
      words.at[i] = *(const Word<sizeof(T)>*)in.address(place(column(), row(i)));
    }
    turn(words);
    return bitCast<Pack<T, ITEMS>>(words);
  }

  template <class W>
  INLINE void turn(Pack<W, ITEMS>& words) const {
    __shared__ W square[SIDE][SIDE + 1];
    __syncthreads();
    UNROLLED for (int i = 0; i < ITEMS; i++) square[column()][row(i)] = words.at[i];
    __syncthreads();
    UNROLLED for (int i = 0; i < ITEMS; i++) words.at[i] = square[row(i)][column()];
  }
};

// For operands that are transposed against the result. The shape counts tiles.
template <class I, int SIDE, int N, class Out, class F, class... In>
INLINE void mapTiles(Shape<N> shape, i64 rows, i64 columns, Out out, F formula, In... in) {
  using Square = Tile<I, N, SIDE>;
  Square tile = {shape.template place<SIDE>(I(blockIdx.x)), I(rows), I(columns)};
  tile.corner.at[N - 2] *= SIDE;
  auto results = apply<Square::ITEMS>(formula, tile.load(in)...);
  if (tile.corner.at[N - 1] + tile.column() >= tile.columns) return;
  UNROLLED for (int i = 0; i < Square::ITEMS; i++) {
    if (tile.corner.at[N - 2] + tile.row(i) < tile.rows) {
      *out.address(tile.place(tile.row(i), tile.column())) =
          cast<typename Out::Element>(results.at[i]);
    }
  }
}

// Evenly spaced numbers. The last is given, since rounding might miss it.
template <class T, class S>
INLINE void sequence(T* out, i64 count, S first, S step, S last) {
  UNROLLED for (int u = 0; u < 4; u++) {
    i64 i = (i64(blockIdx.x) * 4 + u) * THREADS + threadIdx.x;
    if (i < count)
      out[i] = cast<T>(i == count - 1 ? last : fn::add(fn::multiply(S(i), step), first));
  }
}

// Zeroes the elements of row-major matrices that lie above, or below, the diagonal.
template <class T>
INLINE void keepTriangle(T* matrices, i64 count, i64 rows, i64 columns, i64 keepsLower) {
  i64 i = threadIndex(), row = i / columns % rows, column = i % columns;
  if (i < count && (keepsLower ? column > row : column < row)) matrices[i] = cast<T>(0);
}
