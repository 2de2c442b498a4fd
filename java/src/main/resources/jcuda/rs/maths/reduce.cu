// Reductions. The order of the additions depends on the layout alone, so their bits repeat.
#include "views.cuh"

// Each reducer starts empty, takes values in the order of their indexes, and merges with another.
template <class T, class I>
struct Sum {
  T sum = cast<T>(0);
  INLINE void take(T x, I) { sum = fn::add(sum, x); }
  INLINE void merge(Sum other) { take(other.sum, 0); }
  INLINE T result(f64) const { return sum; }
};

template <class T, class I>
struct Mean : Sum<T, I> {
  INLINE auto result(f64 divisor) const {
    c128 sum = cast<c128>(this->sum);
    return c128{sum.re / divisor, sum.im / divisor};
  }
};

template <class T, class I>
struct Product {
  T product = cast<T>(1);
  INLINE void take(T x, I) { product = fn::multiply(product, x); }
  INLINE void merge(Product other) { take(other.product, 0); }
  INLINE T result(f64) const { return product; }
};

template <class T, class I, bool LARGEST>
struct Extreme {
  T best = LARGEST ? lowest<T>() : highest<T>();
  INLINE void take(T x, I) { best = LARGEST ? fn::max(best, x) : fn::min(best, x); }
  INLINE void merge(Extreme other) { take(other.best, 0); }
  INLINE T result(f64) const { return best; }
};
template <class T, class I>
using Min = Extreme<T, I, false>;
template <class T, class I>
using Max = Extreme<T, I, true>;

// The first NaN wins, or else the first of the best. If nothing beats the start, that is index 0.
template <class T, class I, bool LARGEST>
struct IndexOfExtreme {
  T best = LARGEST ? lowest<T>() : highest<T>();
  I index = 0;
  static INLINE bool beats(T x, T best) {
    return !(LARGEST ? x <= best : x >= best) && best == best;
  }
  INLINE void take(T x, I at) {
    if (beats(x, best)) best = x, index = at;
  }
  INLINE void merge(IndexOfExtreme other) {
    if (beats(other.best, best) || (!beats(best, other.best) && other.index < index)) *this = other;
  }
  INLINE I result(f64) const { return index; }
};
template <class T, class I>
using ArgMin = IndexOfExtreme<T, I, false>;
template <class T, class I>
using ArgMax = IndexOfExtreme<T, I, true>;

// Welford's and Chan's updates, which lose nothing to a large mean.
template <class T, class I>
struct Variance {
  using Real = decltype(fn::real(T()));
  T mean = cast<T>(0);
  Real count = 0, squares = 0;

  static INLINE Real dot(T a, T b) { return fn::real(fn::multiply(a, fn::conj(b))); }
  static INLINE T scaled(T x, Real factor) {
    if constexpr (isComplex<T>) {
      return {x.re * factor, x.im * factor};
    } else {
      return x * factor;
    }
  }
  INLINE void take(T x, I) {
    count += 1;
    T step = fn::subtract(x, mean);
    Real share = same<Real, f32> ? __fdividef(1, count) : 1 / count;
    if constexpr (isComplex<T>) {
      mean = fn::add(mean, scaled(step, share));
      squares += dot(step, fn::subtract(x, mean));
    } else {
      mean = ::fma(step, share, mean);
      squares = ::fma(step, x - mean, squares);
    }
  }
  INLINE void merge(Variance other) {
    if (count == 0) {
      *this = other;
    } else if (other.count != 0) {
      T step = fn::subtract(other.mean, mean);
      Real share = other.count / (count + other.count);
      mean = fn::add(mean, scaled(step, share));
      squares += other.squares + dot(step, step) * count * share;
      count += other.count;
    }
  }
  INLINE f64 result(f64 divisor) const { return squares / divisor; }
};

template <class T, class I>
struct Deviation : Variance<T, I> {
  INLINE f64 result(f64 divisor) const { return ::sqrt(this->squares / divisor); }
};

// Merges the reducers of the threads whose numbers differ in the bits from `low` to below `high`.
template <class R>
INLINE void mergeThreads(R& mine, int low, int high) {
  __shared__ Pack<u32, (sizeof(R) + 3) / 4> exchange[THREADS];
  for (int bit = low; bit < high; bit *= 2) {
    R other;
    if (bit < LANES) {
      other = fromLane(mine, laneIndex() ^ bit);
    } else {
      __syncthreads();
      memcpy(&exchange[threadIdx.x], &mine, sizeof mine);
      __syncthreads();
      memcpy(&other, &exchange[threadIdx.x ^ bit], sizeof other);
    }
    mine.merge(other);
  }
}

// A team of 2^teamBits threads reduces one span of `reduced` for one place of `kept`. Packs lie
// along the last reduced axis (ALONG) or along the last kept one. With several spans, the reducers
// go to `partials`.
template <template <class, class> class Reducer, class A, class I, bool ALONG, int V, int U,
          class T, int K, int R, class F, class... In>
INLINE void reduce(T* out, u8* partials, Strides<K + R> outStrides, Shape<K> kept, Shape<R> reduced,
                   i64 tail, i64 teamBits, i64 span, f64 divisor, F formula, In... in) {
  using State = Reducer<A, I>;
  static_assert(sizeof(State) <= 32, "Reductions.java gives each partial result 32 bytes");
  int team = 1 << teamBits, teams = THREADS >> teamBits;
  int member = ALONG ? threadIdx.x & (team - 1) : threadIdx.x >> (8 - teamBits);
  I slot = I(blockIdx.x) * teams + (ALONG ? threadIdx.x >> teamBits : threadIdx.x & (teams - 1));
  bool isUsed = slot < I(kept.count());
  Place<I, K + R> place;
  UNROLLED for (I& each : place.at) each = 0;
  kept.locate(isUsed ? slot : I(0), place.at);
  if (!ALONG) place.at[K - 1] *= V;

  State states[V];
  I end = isUsed ? I(lesser(reduced.count(), (blockIdx.y + 1) * span)) : 0;
  auto takePacks = [&](I first, bool areAllThere) {
    decltype(evaluate<V>(place, formula, in...)) packs[U];
    UNROLLED for (int u = 0; u < U; u++) {
      reduced.locate(areAllThere ? first + u * team : lesser(first + u * team, end - 1),
                     place.at + K);
      if (ALONG) place.at[K + R - 1] *= V;
      packs[u] = evaluate<V>(place, formula, in...);
    }
    UNROLLED for (int u = 0; u < U; u++) {
      I at = first + u * team;
      UNROLLED for (int v = 0; v < V; v++) {
        if (areAllThere || at < end)
          states[v].take(cast<A>(packs[u].at[v]), ALONG ? at * V + v : at);
      }
    }
  };
  I first = I(blockIdx.y * span) + member;
  ROLLED for (; first + (U - 1) * team < end; first += U * team) takePacks(first, true);
  if (first < end) takePacks(first, false);

  if constexpr (ALONG && V > 1) {
    if (R == 1 && isUsed && member == 0 && blockIdx.y == gridDim.y - 1) {
      ROLLED for (int i = 0; i < int(tail); i++) {
        place.at[K] = I(reduced.count()) * V + i;
        states[0].take(cast<A>(evaluate<1>(place, formula, in...).at[0]), place.at[K]);
      }
    }
    UNROLLED for (int v = 1; v < V; v++) states[0].merge(states[v]);
  }
  UNROLLED for (int v = 0; v < (ALONG ? 1 : V); v++) {
    mergeThreads(states[v], ALONG ? 1 : teams, ALONG ? team : THREADS);
    if (isUsed && member == 0) {
      i64 at = outStrides.offset(place) + v * outStrides.of[K - 1];
      if (gridDim.y == 1) {
        out[at] = cast<T>(states[v].result(divisor));
      } else {
        ((State*)partials)[at * gridDim.y + blockIdx.y] = states[v];
      }
    }
  }
}

template <template <class, class> class Reducer, class A, class I, class T>
INLINE void mergeSpans(T* out, const u8* partials, i64 count, i64 spans, i64 teamBits,
                       f64 divisor) {
  using State = Reducer<A, I>;
  int team = 1 << teamBits, member = threadIdx.x & (team - 1);
  i64 at = threadIndex() >> teamBits;
  State state;
  for (int span = member; at < count && span < spans; span += team) {
    state.merge(((const State*)partials)[at * spans + span]);
  }
  mergeThreads(state, 1, team);
  if (at < count && member == 0) out[at] = cast<T>(state.result(divisor));
}
