/* clkiln/opencl_as_cuda, in C++: the scalar and vector types.
 *
 * Namespace __kiln holds the machinery. Its functions have reserved names, since argument-dependent
 * lookup shows them to the program; so has all that a macro expands to. */

static_assert(char(-1) < 0 && sizeof(long) == 8, "OpenCL C has a signed char and a 64-bit long");

namespace __kiln
{

template <bool Condition, class T = void> struct when;
template <class T> struct when<true, T> {
    using type = T;
};
/* T, in a place from which it is not deduced. */
template <class T> using given = typename when<true, T>::type;

/* Constants are functions or enumerators: NVRTC would put each variable into the module. */
template <class A, class B> struct sameness {
    enum { value = false };
};
template <class A> struct sameness<A, A> {
    enum { value = true };
};
template <class A, class B> constexpr bool is_same() { return sameness<A, B>::value; }
template <class T> constexpr bool is_float() { return is_same<T, float>() || is_same<T, double>(); }
template <class T> constexpr bool is_signed() { return T(-1) < T(0); }

template <int Size> struct integers;
#define __KILN_INTEGERS(T)                                                                         \
    template <> struct integers<sizeof(T)> {                                                       \
        using with_sign = T;                                                                       \
        using without_sign = unsigned T;                                                           \
    };
__KILN_INTEGERS(char)
__KILN_INTEGERS(short)
__KILN_INTEGERS(int)
__KILN_INTEGERS(long)
template <class T> using signed_like = typename integers<sizeof(T)>::with_sign;
template <class T> using unsigned_like = typename integers<sizeof(T)>::without_sign;

template <class T> constexpr T greatest()
{
    return T(unsigned_like<T>(-1) >> (is_signed<T>() ? 1 : 0));
}
template <class T> constexpr T least() { return T(~greatest<T>()); }

/* Each lane is a union of its names: NVRTC 12.4 has no anonymous structs to lay over an array. */
#define __KILN_LANE(digit, ...)                                                                    \
    union {                                                                                        \
        T s##digit, S##digit, __VA_ARGS__;                                                         \
    };
#define __KILN_NUMBERED_LANE(digit)                                                                \
    union {                                                                                        \
        T s##digit, S##digit;                                                                      \
    };
#define __KILN_LETTERED_LANE(lower, upper) __KILN_LANE(lower, s##upper, S##upper)
#define __KILN_LANES_2 __KILN_LANE(0, x) __KILN_LANE(1, y)
#define __KILN_LANES_3 __KILN_LANES_2 __KILN_LANE(2, z) __KILN_NUMBERED_LANE(3)
#define __KILN_LANES_4 __KILN_LANES_2 __KILN_LANE(2, z) __KILN_LANE(3, w)
#define __KILN_LANES_8                                                                             \
    __KILN_LANES_4 __KILN_NUMBERED_LANE(4) __KILN_NUMBERED_LANE(5) __KILN_NUMBERED_LANE(6)         \
        __KILN_NUMBERED_LANE(7)
#define __KILN_LANES_16                                                                            \
    __KILN_LANES_8 __KILN_NUMBERED_LANE(8) __KILN_NUMBERED_LANE(9) __KILN_LETTERED_LANE(a, A)      \
        __KILN_LETTERED_LANE(b, B) __KILN_LETTERED_LANE(c, C) __KILN_LETTERED_LANE(d, D)           \
            __KILN_LETTERED_LANE(e, E) __KILN_LETTERED_LANE(f, F)

template <class T, int N> struct storage;
#define __KILN_STORAGE(N, room)                                                                    \
    template <class T> struct alignas(room * sizeof(T)) storage<T, N> {                            \
        __KILN_LANES_##N                                                                           \
    };
__KILN_STORAGE(2, 2)
__KILN_STORAGE(3, 4)
__KILN_STORAGE(4, 4)
__KILN_STORAGE(8, 8)
__KILN_STORAGE(16, 16)

/* A constant expression cannot step from one member to the next. */
template <int N, class V> constexpr auto &__kiln_at(V &v, int i)
{
    if (!__builtin_is_constant_evaluated())
        return (&v.s0)[i];
    if constexpr (N > 8)
        if (i >= 8)
            return i < 12 ? (i < 10 ? (i < 9 ? v.s8 : v.s9) : (i < 11 ? v.sa : v.sb))
                          : (i < 14 ? (i < 13 ? v.sc : v.sd) : (i < 15 ? v.se : v.sf));
    if constexpr (N > 4)
        if (i >= 4)
            return i < 6 ? (i < 5 ? v.s4 : v.s5) : (i < 7 ? v.s6 : v.s7);
    if constexpr (N > 2)
        if (i >= 2)
            return i < 3 ? v.s2 : v.s3;
    return i < 1 ? v.s0 : v.s1;
}

template <class T, int N> struct vec;
template <class T> struct width_of {
    enum { value = 1 };
};
template <class T, int N> struct width_of<vec<T, N>> {
    enum { value = N };
};
template <class T> constexpr int width() { return width_of<T>::value; }
template <class S> using if_scalar = typename when<width<S>() == 1, S>::type;
template <class S> using if_number = decltype(if_scalar<S>() * 1);

template <class T, int N> struct vec : storage<T, N> {
    using element = T;

    vec() = default;

    template <class S, class = if_number<S>> constexpr vec(S scalar) : storage<T, N>{}
    {
        /* OpenCL spreads a true bool as -1 but a true comparison as 1; C++ has one type for both.
         */
        static_assert(!is_same<S, bool>(),
                      "a vector of one bool or comparison is not covered; cast that to int");
        for (int i = 0; i < N; i++)
            __kiln_at<N>(*this, i) = T(scalar);
    }

    /* C++ reads (float4)(a, b, c, d) as a cast of d. This makes every cast from a scalar ambiguous,
     * so that only those compile which went through __KILN_CAST. */
    template <class S, if_number<S> * = nullptr>
    explicit vec(S cast_that_may_be_a_literal) = delete;

    template <class A, class B, class... Rest>
    constexpr vec(A a, B b, Rest... rest) : storage<T, N>{}
    {
        static_assert(((width<A>() + width<B>()) + ... + width<Rest>()) == N,
                      "a vector literal needs one value for each component");
        int next = 0;
        append(next, a);
        append(next, b);
        (append(next, rest), ...);
    }

    /* As templates, these leave the plain copy trivial. */
    template <class = void> vec(const volatile vec &other) : storage<T, N>{}
    {
        for (int i = 0; i < N; i++)
            __kiln_at<N>(*this, i) = __KILN_GET(__kiln_at<N>(other, i));
    }
    template <class = void> vec operator=(vec other) volatile
    {
        for (int i = 0; i < N; i++)
            __KILN_SET(__kiln_at<N>(*this, i), __kiln_at<N>(other, i));
        return other;
    }

    constexpr T &operator[](int i) { return __kiln_at<N>(*this, i); }
    constexpr const T &operator[](int i) const { return __kiln_at<N>(*this, i); }
    volatile T &operator[](int i) volatile { return __kiln_at<N>(*this, i); }
    __KILN_SUBSCRIPTS()
    __KILN_SUBSCRIPTS(volatile)

    template <class Name> constexpr decltype(auto) __kiln_read(Name) const
    {
        return __KILN_PACK(Name::read(__KILN_GET(*this)));
    }
    template <class Name> decltype(auto) __kiln_read(Name) const volatile
    {
        return __KILN_PACK(Name::read(vec(*this)));
    }
    template <class Name> decltype(auto) __kiln_write(Name)
    {
        return __KILN_PACK(Name::template place<vec>(*this));
    }
    template <class Name> decltype(auto) __kiln_write(Name) volatile
    {
        return __KILN_PACK(Name::template place<vec>(*this));
    }

  private:
    template <class S, class = if_number<S>> constexpr void append(int &next, S scalar)
    {
        __kiln_at<N>(*this, next++) = T(scalar);
    }
    template <int M> constexpr void append(int &next, vec<T, M> part)
    {
        for (int i = 0; i < M; i++)
            __kiln_at<N>(*this, next++) = part[i];
    }
};

/* The first vector type in a list; with none, the overload that asks is dropped. */
template <class... A> struct first_vector {
};
template <class A, class... Rest> struct first_vector<A, Rest...> : first_vector<Rest...> {
};
template <class T, int N, class... Rest> struct first_vector<vec<T, N>, Rest...> {
    using type = vec<T, N>;
};
template <class... A> using vector_among = typename first_vector<A...>::type;

/* The same for a function's arguments, where a bool is refused as it is in a literal. */
template <class... A>
using vector_argument = typename when<!(is_same<A, bool>() || ...), vector_among<A...>>::type;

/* A scalar beside a vector V counts as V's element in every lane. */
template <class V, class S, class = if_number<S>> constexpr auto __kiln_lane(S scalar, int)
{
    return typename V::element(scalar);
}
template <class V, class T> constexpr T __kiln_lane(const vec<T, width<V>()> &vector, int i)
{
    return vector[i];
}

template <class V, class F, class... A> constexpr auto __kiln_map(F function, A... arguments)
{
    vec<decltype(function(__kiln_lane<V>(arguments, 0)...)), width<V>()> result{};
#pragma unroll
    for (int i = 0; i < width<V>(); i++)
        result[i] = function(__kiln_lane<V>(arguments, i)...);
    return result;
}

/* A comparison of vectors gives all ones for true, in integers as wide as what was compared. */
template <class T> constexpr signed_like<T> __kiln_truth(bool holds) { return holds ? -1 : 0; }

/* Defines `name` on vectors by an expression in the lanes `x...`, whose element type is T. */
#define __KILN_ON_VECTORS(name, ...)                                                               \
    template <class... A, class V = vector_argument<A...>, class T = typename V::element>          \
    auto name(A... arguments)                                                                      \
    {                                                                                              \
        return __kiln_map<V>([](auto... x) { return __VA_ARGS__; }, arguments...);                 \
    }

} // namespace __kiln

#define __KILN_EACH_INTEGER(macro)                                                                 \
    macro(char) macro(uchar) macro(short) macro(ushort) macro(int) macro(uint) macro(long)         \
        macro(ulong)
#define __KILN_EACH_TYPE(macro)                                                                    \
    __KILN_EACH_INTEGER(macro)                                                                     \
    macro(float) macro(double)
#define __KILN_EACH_WIDTH(macro, T) macro(T, 2) macro(T, 3) macro(T, 4) macro(T, 8) macro(T, 16)

namespace __kiln_opencl
{
using namespace __kiln;

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using size_t = ulong;
using uintptr_t = ulong;
using ptrdiff_t = long;
using intptr_t = long;

#define __KILN_VECTOR_TYPE(T, N) using T##N = vec<T, N>;
#define __KILN_VECTOR_TYPES(T) __KILN_EACH_WIDTH(__KILN_VECTOR_TYPE, T)
__KILN_EACH_TYPE(__KILN_VECTOR_TYPES)

} // namespace __kiln_opencl
