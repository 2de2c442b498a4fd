// The element types and the conversions between them. None of CUDA's headers is needed.
//
// In all these files, and in the calls that Java writes, braces give every member a value. NVRTC
// 13.0 can lose the given members of a struct that is partly initialised and then copied.

#define INLINE __device__ __forceinline__

using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;

struct f16 {
  u16 bits;
};

struct bf16 {
  u16 bits;
};

template <class T>
struct alignas(2 * sizeof(T)) Complex {
  T re, im;
};
using c64 = Complex<f32>;
using c128 = Complex<f64>;

template <class A, class B>
constexpr bool same = false;
template <class A>
constexpr bool same<A, A> = true;

template <class T>
constexpr bool isHalf = same<T, f16> || same<T, bf16>;
template <class T>
constexpr bool isReal = same<T, f32> || same<T, f64>;
template <class T>
constexpr bool isComplex = same<T, c64> || same<T, c128>;
template <class T>
constexpr bool isSigned = same<T, i8> || same<T, i16> || same<T, i32> || same<T, i64>;
template <class T>
constexpr bool isInteger = !(isHalf<T> || isReal<T> || isComplex<T> || same<T, bool>);

template <bool FIRST, class A, class B>
struct Choice {
  using Type = A;
};
template <class A, class B>
struct Choice<false, A, B> {
  using Type = B;
};
template <bool FIRST, class A, class B>
using Either = typename Choice<FIRST, A, B>::Type;

struct alignas(16) Quad {
  u32 words[4];
};

// What one instruction loads or stores.
template <int BYTES>
using Word =
    Either<BYTES == 1, u8,
           Either<BYTES == 2, u16, Either<BYTES == 4, u32, Either<BYTES == 8, u64, Quad>>>>;

template <class To, class From>
INLINE To bitCast(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "the sizes differ");
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T>
INLINE T lesser(T a, T b) {
  return b < a ? b : a;
}

// Halves are computed in floats.
template <class T>
INLINE T wide(T x) {
  return x;
}

INLINE f32 wide(f16 x) {
  f32 result;
  asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(x.bits));
  return result;
}

INLINE f32 wide(bf16 x) { return bitCast<f32>(u32(x.bits) << 16); }

INLINE f16 toF16(f32 x) {
  f16 result;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result.bits) : "f"(x));
  return result;
}

INLINE f16 toF16(f64 x) {
  f16 result;
  asm("cvt.rn.f16.f64 %0, %1;" : "=h"(result.bits) : "d"(x));
  return result;
}

INLINE bf16 toBf16(f32 x) {
  bf16 result;
#if __CUDA_ARCH__ >= 800
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(result.bits) : "f"(x));
#else
  u32 bits = bitCast<u32>(x);
  result.bits = x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
  return result;
}

template <class T, class S>
INLINE T cast(S x) {
  if constexpr (same<T, S>) {
    return x;
  } else if constexpr (isHalf<S>) {
    return cast<T>(wide(x));
  } else if constexpr (isComplex<S> && isComplex<T>) {
    return {decltype(T::re)(x.re), decltype(T::re)(x.im)};
  } else if constexpr (isComplex<S>) {
    return same<T, bool> && x.im != 0 ? cast<T>(1) : cast<T>(x.re);
  } else if constexpr (isComplex<T>) {
    return {decltype(T::re)(x), 0};
  } else if constexpr (same<T, f16>) {
    return toF16(Either<same<S, f64>, f64, f32>(x));
  } else if constexpr (same<T, bf16>) {
    return toBf16(f32(x));
  } else if constexpr (isReal<S> && isInteger<T> && !isSigned<T>) {
    // A negative number wraps around, as it does on the host.
    return x < 0 ? T(i64(x)) : T(u64(x));
  } else if constexpr (isReal<S> && isInteger<T> && sizeof(T) < 4) {
    return T(i32(x));
  } else {
    return T(x);
  }
}

// A value of type T, ready for arithmetic.
template <class T, class S>
INLINE auto as(S x) {
  return wide(cast<T>(x));
}

template <class T>
INLINE T highest() {
  if constexpr (isReal<T>) {
    return T(bitCast<f32>(0x7f800000));
  } else {
    return isSigned<T> ? T(~0ull >> (65 - 8 * sizeof(T))) : T(~0ull);
  }
}

template <class T>
INLINE T lowest() {
  if constexpr (isReal<T>) {
    return -highest<T>();
  } else {
    return isSigned<T> ? T(~i64(highest<T>())) : T(0);
  }
}
