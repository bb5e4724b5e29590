/* clkiln/opencl_as_cuda, in C++: convert_<type>, as_<type>, vload<n> and vstore<n>. */

namespace __kiln
{

enum rounding { to_zero, to_even, upward, downward };

template <rounding Mode, class T> T __kiln_rounded(T x)
{
    if constexpr (!is_float<T>() || Mode == to_zero)
        return x;
    else
        return Mode == to_even ? ::rint(x) : Mode == upward ? ::ceil(x) : ::floor(x);
}

template <class To, class From> To __kiln_saturated(From x)
{
    if constexpr (is_float<From>()) {
        /* A limit that From cannot hold rounds away from zero, to the first value out of range. */
        if (x >= From(greatest<To>()))
            return greatest<To>();
        return x <= From(least<To>()) ? least<To>() : x == x ? To(x) : To(0);
    } else {
        if constexpr (is_signed<From>())
            if (x < 0)
                return long(x) < long(least<To>()) ? least<To>() : To(x);
        return (unsigned long)x > (unsigned long)greatest<To>() ? greatest<To>() : To(x);
    }
}

template <class To, int N, bool Saturate, rounding Mode, class From> auto __kiln_convert(From x)
{
    static_assert(width<From>() == N, "a conversion keeps the number of components");
    if constexpr (N > 1)
        return __kiln_map<From>(
            [](auto lane) { return __kiln_convert<To, 1, Saturate, Mode>(lane); }, x);
    else if constexpr (Saturate)
        return __kiln_saturated<To>(__kiln_rounded<Mode>(+x));
    else
        return To(__kiln_rounded<Mode>(x));
}

template <class To, class From> To __kiln_bits(From x)
{
    static_assert(sizeof(To) == sizeof(From), "as_<type> keeps the size");
    To result;
    ::memcpy(&result, &x, sizeof result);
    return result;
}

} // namespace __kiln

namespace __kiln_opencl
{

#define __KILN_CONVERT(name, ...)                                                                  \
    template <class A> auto name(A x) { return __kiln_convert<__VA_ARGS__>(x); }
#define __KILN_ROUNDINGS(name, ...)                                                                \
    __KILN_CONVERT(name, __VA_ARGS__, to_zero)                                                     \
    __KILN_CONVERT(name##_rtz, __VA_ARGS__, to_zero)                                               \
    __KILN_CONVERT(name##_rte, __VA_ARGS__, to_even)                                               \
    __KILN_CONVERT(name##_rtp, __VA_ARGS__, upward)                                                \
    __KILN_CONVERT(name##_rtn, __VA_ARGS__, downward)
#define __KILN_AS(type)                                                                            \
    template <class A> type as_##type(A x) { return __kiln_bits<type>(x); }

#define __KILN_TO_INTEGER(type, T, N)                                                              \
    __KILN_AS(type)                                                                                \
    __KILN_ROUNDINGS(convert_##type, T, N, false)                                                  \
    __KILN_ROUNDINGS(convert_##type##_sat, T, N, true)
#define __KILN_TO_INTEGER_VECTOR(T, N) __KILN_TO_INTEGER(T##N, T, N)
#define __KILN_TO_INTEGERS(T)                                                                      \
    __KILN_TO_INTEGER(T, T, 1) __KILN_EACH_WIDTH(__KILN_TO_INTEGER_VECTOR, T)
__KILN_EACH_INTEGER(__KILN_TO_INTEGERS)

/* With to_zero nothing is rounded beforehand, and the cast itself goes to the nearest. */
#define __KILN_TO_FLOAT(type, T, N)                                                                \
    __KILN_AS(type)                                                                                \
    __KILN_CONVERT(convert_##type, T, N, false, to_zero)                                           \
    __KILN_CONVERT(convert_##type##_rte, T, N, false, to_zero)
#define __KILN_TO_FLOAT_VECTOR(T, N) __KILN_TO_FLOAT(T##N, T, N)
#define __KILN_TO_FLOATS(T) __KILN_TO_FLOAT(T, T, 1) __KILN_EACH_WIDTH(__KILN_TO_FLOAT_VECTOR, T)
__KILN_TO_FLOATS(float)
__KILN_TO_FLOATS(double)

#define __KILN_LOAD_AND_STORE(T, N)                                                                \
    template <class T> vec<T, N> vload##N(size_t offset, const T *from)                            \
    {                                                                                              \
        vec<T, N> result{};                                                                        \
        for (int i = 0; i < N; i++)                                                                \
            result[i] = from[offset * N + i];                                                      \
        return result;                                                                             \
    }                                                                                              \
    template <class T> void vstore##N(given<vec<T, N>> value, size_t offset, T *to)                \
    {                                                                                              \
        for (int i = 0; i < N; i++)                                                                \
            to[offset * N + i] = value[i];                                                         \
    }
__KILN_EACH_WIDTH(__KILN_LOAD_AND_STORE, T)

} // namespace __kiln_opencl
