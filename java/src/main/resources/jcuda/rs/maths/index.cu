// Gathers and scatters. The indexed tensor's view leaves out the axis, whose stride is `step`.
#include "views.cuh"

// The places and the indexes of a thread's U packs. Past the end it repeats the last pack.
template <class I, int V, int U, int N>
struct Lookups {
  Place<I, N> places[U];
  // Negative for one that is out of range.
  I indexes[U];

  template <class Indexes>
  INLINE Lookups(Shape<N> shape, Indexes given, i64 limit, i64* fault) {
    using G = typename Indexes::Element;
    G raw[U];
    UNROLLED for (int u = 0; u < U; u++) {
      I flat = (I(blockIdx.x) * U + u) * THREADS + threadIdx.x;
      places[u] = shape.template place<V>(lesser(flat, I(shape.count()) - 1));
      raw[u] = *given.address(places[u]);
    }
    UNROLLED for (int u = 0; u < U; u++) {
      u64 index = isSigned<G> && raw[u] < G(0) ? raw[u] + limit : raw[u];
      indexes[u] = index < u64(limit) ? I(index) : -1;
      if (indexes[u] < 0 && fault) report(fault, raw[u]);
    }
  }
};

template <class I, int V, int U, int N, class Indexes, class Out, class From>
INLINE void gather(Shape<N> shape, Indexes indexes, i64 limit, i64* fault, Out out, From from,
                   i64 step) {
  Lookups<I, V, U, N> found(shape, indexes, limit, fault);
  Pack<typename Out::Element, V> packs[U];
  UNROLLED for (int u = 0; u < U; u++) {
    From line = from;
    line.data += found.indexes[u] < 0 ? 0 : found.indexes[u] * I(step);
    packs[u] = line.template load<V>(found.places[u]);
  }
  UNROLLED for (int u = 0; u < U; u++) storePack(out.address(found.places[u]), packs[u]);
}

// Notes for each target the last position, counted from 1, among the indexes that name it.
template <class I, int V, int U, int N, class Indexes, class Winners>
INLINE void claim(Shape<N> shape, Indexes indexes, i64 limit, i64* fault, Winners winners,
                  i64 winnerStep, Strides<N> positions) {
  using W = typename Winners::Element;
  Lookups<I, V, U, N> found(shape, indexes, limit, fault);
  UNROLLED for (int u = 0; u < U; u++) {
    if (found.indexes[u] < 0) continue;
    atomicMax(winners.address(found.places[u]) + found.indexes[u] * I(winnerStep),
              W(positions.offset(found.places[u]) + 1));
  }
}

template <class I, int V, int U, int N, class Indexes, class Winners, class To, class Values>
INLINE void scatter(Shape<N> shape, Indexes indexes, i64 limit, i64* fault, Winners winners,
                    i64 winnerStep, Strides<N> positions, To to, i64 step, Values values) {
  Lookups<I, V, U, N> found(shape, indexes, limit, fault);
  Pack<typename To::Element, V> packs[U];
  I winner[U];
  UNROLLED for (int u = 0; u < U; u++) {
    packs[u] = values.template load<V>(found.places[u]);
    I index = found.indexes[u];
    winner[u] = index < 0 ? 0 : winners.address(found.places[u])[index * I(winnerStep)];
  }
  UNROLLED for (int u = 0; u < U; u++) {
    if (winner[u] == positions.offset(found.places[u]) + 1) {
      storePack(to.address(found.places[u]) + found.indexes[u] * I(step), packs[u]);
    }
  }
}
