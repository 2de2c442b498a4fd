// Shapes describe Rust types, and `fits<Shape, C>` says whether a C type has that shape.
// The generated assertions in headers.rs follow this file.

#include <cstddef>
#include <string_view>
#include <type_traits>

// The symbol that a program gets when it writes this name.
#define SYMBOL_OF(name) std::string_view(QUOTED(name))
#define QUOTED(name) #name

template <std::size_t Size>
struct Integer;
struct Address;
struct Anything;
template <class C>
struct Named;
template <class Shape>
struct To;
template <class Shape, std::size_t Length>
struct Array;
template <class Result, class... Parameters>
struct Function;

template <class Shape, class C, class = void>
struct Fits : std::false_type {};

template <class Shape, class C>
constexpr bool fits = Fits<Shape, std::remove_cv_t<C>>::value;

template <std::size_t Size, class C>
struct Fits<Integer<Size>, C, std::enable_if_t<std::is_integral_v<C> || std::is_enum_v<C>>>
    : std::bool_constant<sizeof(C) == Size> {};

template <class C>
struct Fits<Anything, C> : std::true_type {};

// Lets one Java class carry two versions of a struct, which end in the same member.
#define SAME_LAYOUT(Ours, Other, last)                      \
  template <>                                               \
  struct Fits<Named<Ours>, Other>                           \
      : std::bool_constant<sizeof(Ours) == sizeof(Other) && \
                           offsetof(Ours, last) == offsetof(Other, last)> {}

template <class C>
struct Fits<Address, C*> : std::true_type {};

template <class C>
struct Fits<Named<C>, C> : std::true_type {};

template <class C>
struct Fits<Named<C*>, const C*> : std::true_type {};

// Bytes may stand for untyped memory.
template <class Shape, class C>
struct Fits<To<Shape>, C*>
    : std::bool_constant<fits<Shape, C> || (std::is_void_v<C> && fits<Shape, char>)> {};

template <class Shape, class C, std::size_t Length>
struct Fits<Array<Shape, Length>, C[Length]> : std::bool_constant<fits<Shape, C>> {};

template <class Result, class... Parameters, class CResult, class... CParameters>
struct Fits<Function<Result, Parameters...>, CResult(CParameters...),
            std::enable_if_t<sizeof...(Parameters) == sizeof...(CParameters)>>
    : std::bool_constant<fits<Result, CResult> && (fits<Parameters, CParameters> && ...)> {};
