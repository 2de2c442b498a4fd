// The named functions of formulas, with NumPy's results.
#include "arithmetic.cuh"

namespace fn {

#define OF_ONE(name)                                         \
  __device__ inline f32 name(f32 x) { return ::name##f(x); } \
  __device__ inline f64 name(f64 x) { return ::name(x); }
#define OF_TWO(name)                                                   \
  __device__ inline f32 name(f32 x, f32 y) { return ::name##f(x, y); } \
  __device__ inline f64 name(f64 x, f64 y) { return ::name(x, y); }
#define ROUNDING(name)         \
  OF_ONE(name)                 \
  template <class T>           \
  __device__ T name(T whole) { \
    return whole;              \
  }

// clang-format off
OF_ONE(sqrt) OF_ONE(cbrt) OF_ONE(erf)
OF_ONE(exp) OF_ONE(exp2) OF_ONE(expm1) OF_ONE(log) OF_ONE(log2) OF_ONE(log10) OF_ONE(log1p)
OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) OF_ONE(asin) OF_ONE(acos) OF_ONE(atan)
OF_ONE(sinh) OF_ONE(cosh) OF_ONE(tanh) OF_ONE(asinh) OF_ONE(acosh) OF_ONE(atanh)
OF_TWO(atan2) OF_TWO(hypot)
ROUNDING(floor) ROUNDING(ceil) ROUNDING(trunc) ROUNDING(rint);
// clang-format on

template <class T>
__device__ auto real(T x) {
  if constexpr (isComplex<T>) {
    return x.re;
  } else {
    return x;
  }
}

template <class T>
__device__ auto imag(T x) {
  if constexpr (isComplex<T>) {
    return x.im;
  } else {
    return T(0);
  }
}

template <class T>
__device__ Complex<T> complex(T re, T im) {
  return {re, im};
}

template <class T>
__device__ T conj(T x) {
  if constexpr (isComplex<T>) x.im = -x.im;
  return x;
}

template <class T>
__device__ auto angle(T x) {
  return atan2(imag(x), real(x));
}

template <class T>
__device__ auto abs(T x) {
  if constexpr (isComplex<T>) {
    return hypot(x.re, x.im);
  } else if constexpr (isReal<T>) {
    return T(::fabs(x));
  } else {
    return x < T(0) ? negative(x) : x;
  }
}

template <class T>
__device__ T sign(T x) {
  return x != x ? x : T((x > T(0)) - (x < T(0)));
}

template <class T>
__device__ T clip(T x, T low, T high) {
  return min(max(x, low), high);
}

template <class T>
__device__ bool isNan(T x) {
  return !equal(x, x);
}

template <class T>
__device__ bool isInf(T x) {
  using Part = decltype(real(x));
  return isReal<Part> && (abs(real(x)) == highest<Part>() || abs(imag(x)) == highest<Part>());
}

template <class T>
__device__ bool isFinite(T x) {
  return !isNan(x) && !isInf(x);
}

template <class T>
__device__ Complex<T> exp(Complex<T> x) {
  T size = exp(x.re);
  return {size * cos(x.im), x.im == 0 ? x.im : size * sin(x.im)};
}

template <class T>
__device__ Complex<T> log(Complex<T> x) {
  return {log(abs(x)), angle(x)};
}

template <class T>
__device__ Complex<T> sqrt(Complex<T> x) {
  if (x.re == 0 && x.im == 0) return {0, x.im};
  T larger = sqrt(abs(x.re) / 2 + abs(x) / 2), smaller = abs(x.im) / (2 * larger);
  return {x.re < 0 ? smaller : larger, T(::copysign(x.re < 0 ? larger : smaller, x.im))};
}

template <class T>
__device__ Complex<T> sin(Complex<T> x) {
  return {sin(x.re) * cosh(x.im), cos(x.re) * sinh(x.im)};
}

template <class T>
__device__ Complex<T> cos(Complex<T> x) {
  return {cos(x.re) * cosh(x.im), -sin(x.re) * sinh(x.im)};
}

template <class T>
__device__ T wholePower(T base, u64 exponent) {
  T result = cast<T>(1);
  for (; exponent; exponent >>= 1, base = multiply(base, base)) {
    if (exponent & 1) result = multiply(result, base);
  }
  return result;
}

template <class T>
__device__ T pow(T base, T exponent) {
  if constexpr (isComplex<T>) {
    if (exponent.im == 0 && abs(exponent.re) < 100 && exponent.re == rint(exponent.re)) {
      T power = wholePower(base, u64(abs(exponent.re)));
      return exponent.re < 0 ? divide(cast<T>(1), power) : power;
    }
    bool isZero = equal(base, cast<T>(0)) && exponent.re > 0;
    return isZero ? base : exp(multiply(exponent, log(base)));
  } else if constexpr (isReal<T>) {
    return exponent == 2 ? base * base : exponent == 1 ? base : T(::pow(base, exponent));
  } else {
    bool isFraction = exponent < T(0) && base != T(1) && base != T(-1);
    return isFraction ? T(0) : wholePower(base, u64(exponent));
  }
}

}  // namespace fn
