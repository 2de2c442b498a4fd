// It comes before each source. A kernel's types are read from the symbols of __jcuda_signature.
template <class __F>
__global__ void __jcuda_signature() {}
template <class __T>
__global__ void __jcuda_layout(__T* __jcuda_value) {}

template <class __T>
struct __jcuda_is {
  typedef __T __type;
};
template <class... __A>
__device__ __jcuda_is<void(__A...)> __jcuda_kernel(void (*)(__A...));

// The same type with each class or enum replaced by its size, its alignment and which it is.
template <int __size, int __alignment, int __is_an_enum>
struct __jcuda_some {};
template <class __T>
__device__ __jcuda_some<sizeof(__T), alignof(__T), __is_enum(__T)> __jcuda_measure(int);
template <class __T>
__device__ __jcuda_some<0, 0, 0> __jcuda_measure(long);
template <class __T>
struct __jcuda_plain {
  typedef decltype(__jcuda_measure<__T>(0)) __type;
};
template <class __T>
struct __jcuda_plain<__T*> {
  typedef typename __jcuda_plain<__T>::__type* __type;
};
template <class __T>
struct __jcuda_plain<const __T> {
  typedef const typename __jcuda_plain<__T>::__type __type;
};
template <class __T>
struct __jcuda_plain<volatile __T> : __jcuda_plain<__T> {};
template <class __T>
struct __jcuda_plain<const volatile __T> : __jcuda_plain<const __T> {};
#define __JCUDA_KEEP(__T)     \
  template <>                 \
  struct __jcuda_plain<__T> { \
    typedef __T __type;       \
  }
__JCUDA_KEEP(void);
__JCUDA_KEEP(bool);
__JCUDA_KEEP(float);
__JCUDA_KEEP(double);
__JCUDA_KEEP(char);
__JCUDA_KEEP(signed char);
__JCUDA_KEEP(unsigned char);
__JCUDA_KEEP(short);
__JCUDA_KEEP(unsigned short);
__JCUDA_KEEP(int);
__JCUDA_KEEP(unsigned);
__JCUDA_KEEP(long);
__JCUDA_KEEP(unsigned long);
__JCUDA_KEEP(long long);
__JCUDA_KEEP(unsigned long long);
template <class __F>
struct __jcuda_measured;
template <class... __A>
struct __jcuda_measured<void(__A...)> {
  typedef void __type(typename __jcuda_plain<__A>::__type...);
};

template <int __index, class __F>
struct __jcuda_parameter;
template <class __T, class... __A>
struct __jcuda_parameter<0, void(__T, __A...)> {
  typedef __T __type;
};
template <int __index, class __T, class... __A>
struct __jcuda_parameter<__index, void(__T, __A...)>
    : __jcuda_parameter<__index - 1, void(__A...)> {};
