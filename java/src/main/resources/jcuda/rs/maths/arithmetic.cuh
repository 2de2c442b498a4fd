// The operators of formulas, with NumPy's results.
#include "types.cuh"

namespace fn {

// Integers wrap around, which C++ promises only for unsigned ones.
template <class T>
using Wrapping = Either<isInteger<T>, Either<sizeof(T) == 8, u64, u32>, T>;

template <class T>
__device__ T add(T a, T b) {
  return T(Wrapping<T>(a) + Wrapping<T>(b));
}

template <class T>
__device__ T subtract(T a, T b) {
  return T(Wrapping<T>(a) - Wrapping<T>(b));
}

template <class T>
__device__ T multiply(T a, T b) {
  return T(Wrapping<T>(a) * Wrapping<T>(b));
}

template <class T>
__device__ T divide(T a, T b) {
  return a / b;
}

template <class T>
__device__ T negative(T a) {
  return T(-Wrapping<T>(a));
}

template <class T>
__device__ Complex<T> add(Complex<T> a, Complex<T> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class T>
__device__ Complex<T> subtract(Complex<T> a, Complex<T> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class T>
__device__ Complex<T> multiply(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

// Smith's method, in which no square can overflow.
template <class T>
__device__ Complex<T> divide(Complex<T> a, Complex<T> b) {
  if (b.re == 0 && b.im == 0) return {a.re / T(0), a.im / T(0)};
  if (::fabs(b.re) >= ::fabs(b.im)) {
    T ratio = b.im / b.re, size = b.re + b.im * ratio;
    return {(a.re + a.im * ratio) / size, (a.im - a.re * ratio) / size};
  }
  T ratio = b.re / b.im, size = b.im + b.re * ratio;
  return {(a.re * ratio + a.im) / size, (a.im * ratio - a.re) / size};
}

template <class T>
__device__ Complex<T> negative(Complex<T> a) {
  return {-a.re, -a.im};
}

// It has the divisor's sign.
template <class T>
__device__ T remainder(T a, T b) {
  T rest;
  if constexpr (isReal<T>) {
    rest = ::fmod(a, b);
    if (rest == 0) return ::copysign(T(0), b);
  } else {
    if (b == 0 || (isSigned<T> && b == T(-1))) return 0;
    rest = a % b;
  }
  return rest != 0 && (rest < T(0)) != (b < T(0)) ? rest + b : rest;
}

template <class T>
__device__ T floorDivide(T a, T b) {
  if constexpr (isReal<T>) {
    if (b == 0) return a / b;
    T rest = ::fmod(a, b);
    T whole = (a - rest) / b - T(rest != 0 && (rest < 0) != (b < 0));
    if (whole == 0) return ::copysign(T(0), a / b);
    T below = ::floor(whole);
    return whole - below > T(0.5) ? below + 1 : below;
  } else {
    if (b == 0) return 0;
    if (isSigned<T> && b == T(-1)) return negative(a);
    return a / b - (a % b != 0 && (a < T(0)) != (b < T(0)));
  }
}

template <class T>
__device__ T bitAnd(T a, T b) {
  return a & b;
}

template <class T>
__device__ T bitOr(T a, T b) {
  return a | b;
}

template <class T>
__device__ T bitXor(T a, T b) {
  return a ^ b;
}

template <class T>
__device__ T invert(T a) {
  return same<T, bool> ? T(!a) : T(~u64(a));
}

template <class T>
__device__ T shiftLeft(T a, T b) {
  return u64(b) < 8 * sizeof(T) ? T(Wrapping<T>(a) << b) : T(0);
}

template <class T>
__device__ T shiftRight(T a, T b) {
  return u64(b) < 8 * sizeof(T) ? T(a >> b) : T(a < T(0) ? -1 : 0);
}

template <class T>
__device__ bool equal(T a, T b) {
  return a == b;
}

template <class T>
__device__ bool equal(Complex<T> a, Complex<T> b) {
  return a.re == b.re && a.im == b.im;
}

template <class T>
__device__ bool less(T a, T b) {
  return a < b;
}

// No type holds both of these.
__device__ inline bool equal(i64 a, u64 b) { return a >= 0 && u64(a) == b; }
__device__ inline bool equal(u64 a, i64 b) { return equal(b, a); }
__device__ inline bool less(i64 a, u64 b) { return a < 0 || u64(a) < b; }
__device__ inline bool less(u64 a, i64 b) { return b >= 0 && a < u64(b); }

template <class A, class B>
__device__ bool notEqual(A a, B b) {
  return !equal(a, b);
}

template <class A, class B>
__device__ bool lessEqual(A a, B b) {
  return less(a, b) || equal(a, b);
}

template <class A, class B>
__device__ bool greater(A a, B b) {
  return less(b, a);
}

template <class A, class B>
__device__ bool greaterEqual(A a, B b) {
  return lessEqual(b, a);
}

// A NaN wins.
template <class T>
__device__ T min(T a, T b) {
  return a < b || a != a ? a : b;
}

template <class T>
__device__ T max(T a, T b) {
  return a > b || a != a ? a : b;
}

}  // namespace fn
