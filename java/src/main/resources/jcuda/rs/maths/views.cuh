// Tensors of any strides, as Walk.java describes them. I is the type of all indexes and offsets.
#include "functions.cuh"
#include "threads.cuh"

template <class I, int N>
struct Place {
  I at[N];
};

// N axes, of which all but the first have a size, and a way to divide by it.
template <int N>
struct Shape {
  // The number of places, and then each size and its divider.
  i64 words[2 * N - 1];

  INLINE i64 count() const { return words[0]; }

  template <class I>
  INLINE void locate(I flat, I* at) const {
    UNROLLED for (int axis = N - 1; axis > 0; axis--) {
      i64 size = words[2 * axis - 1], divider = words[2 * axis];
      I rest = sizeof(I) == 8
                   ? I(u64(flat) / u64(size))
                   : I((__umulhi(u32(flat), u32(divider)) + u32(flat)) >> (divider >> 32));
      at[axis] = flat - rest * I(size);
      flat = rest;
    }
    at[0] = flat;
  }

  // The place of a pack of V elements along the last axis.
  template <int V, class I>
  INLINE Place<I, N> place(I flat) const {
    Place<I, N> found;
    locate(flat, found.at);
    found.at[N - 1] *= V;
    return found;
  }
};

template <int N>
struct Strides {
  i64 of[N];
  i64 origin;

  template <class I>
  INLINE I offset(const Place<I, N>& place) const {
    I sum = I(origin);
    UNROLLED for (int axis = 0; axis < N; axis++) sum += place.at[axis] * I(of[axis]);
    return sum;
  }
};

template <int V, class T>
INLINE Pack<T, V> repeated(T value) {
  Pack<T, V> pack;
  UNROLLED for (T& each : pack.at) each = value;
  return pack;
}

// How a tensor's elements lie along the axis of the packs, or across the tiles of a map.
enum Order { SINGLE, PACKED, TRANSPOSED };

template <class T, int N, Order ORDER>
struct View {
  using Element = T;
  const T* data;
  Strides<N> strides;

  template <class I>
  INLINE T* address(const Place<I, N>& place) const {
    return const_cast<T*>(data) + strides.offset(place);
  }

  template <int V, class I>
  INLINE Pack<T, V> load(const Place<I, N>& place) const {
    if constexpr (ORDER == PACKED) {
      return loadPack<V>(address(place));
    } else {
      return repeated<V>(loadPack<1>(address(place)).at[0]);
    }
  }
};

template <class T>
struct Number {
  using Element = T;
  Either<same<T, f64>, f64, i64> value;

  template <int V, class P>
  INLINE Pack<T, V> load(const P&) const {
    return repeated<V>(T(value));
  }
};

template <int V, class F, class... Packs>
INLINE auto apply(F formula, const Packs&... packs) {
  Pack<decltype(formula(packs.at[0]...)), V> results;
  UNROLLED for (int v = 0; v < V; v++) results.at[v] = formula(packs.at[v]...);
  return results;
}

template <int V, class P, class F, class... In>
INLINE auto evaluate(const P& place, F formula, const In&... operands) {
  return apply<V>(formula, operands.template load<V>(place)...);
}

template <class T, class S, int V>
INLINE Pack<T, V> castPack(const Pack<S, V>& pack) {
  return apply<V>([](S x) { return cast<T>(x); }, pack);
}
