/* clkiln/opencl_as_cuda, in C++: conversions from and to half, vload_half and vstore_half. */

namespace __kiln
{

/* A float holds every half. */
template <class To, int N, bool Saturate, rounding Mode> auto __kiln_convert(half x)
{
    return __kiln_convert<To, N, Saturate, Mode>(float(x));
}

template <int N, rounding Mode, class From> auto __kiln_to_half(From x)
{
    static_assert(width<From>() == N, "a conversion keeps the number of components");
    if constexpr (N > 1)
        return __kiln_map<From>([](auto lane) { return __kiln_to_half<1, Mode>(lane); }, x);
    else
        return __kiln_half(__kiln_narrow<Mode>(x));
}

/* `Place` is a half, or a vector of them where the address is aligned for one. */
template <int N, class Place> auto __kiln_load(unsigned long offset, const half *from)
{
    if constexpr (N == 1) {
        return float(half(from[offset]));
    } else if constexpr (width<Place>() == N) {
        Place halves = ((const Place *)from)[offset];
        return __kiln_convert<float, N, false, to_zero>(halves);
    } else {
        vec<float, N> result{};
        for (int i = 0; i < N; i++)
            result[i] = from[offset * N + i];
        return result;
    }
}

template <int N, class Place, rounding Mode, class From>
void __kiln_store(From x, unsigned long offset, half *to)
{
    auto halves = __kiln_to_half<N, Mode>(x);
    if constexpr (width<Place>() == N && N != 3)
        ((Place *)to)[offset] = halves;
    else
        for (int i = 0; i < N; i++)
            to[offset * (width<Place>() == 3 ? 4 : N) + i] = halves[i];
}

} // namespace __kiln

namespace __kiln_opencl
{

#define __KILN_EACH_ROUNDING(macro, name, ...)                                                     \
    macro(name, __VA_ARGS__, to_even) macro(name##_rte, __VA_ARGS__, to_even)                      \
        macro(name##_rtz, __VA_ARGS__, to_zero) macro(name##_rtp, __VA_ARGS__, upward)             \
            macro(name##_rtn, __VA_ARGS__, downward)
#define __KILN_TO_HALF(name, ...)                                                                  \
    template <class A> auto name(A x) { return __kiln_to_half<__VA_ARGS__>(x); }
#define __KILN_STORE(name, ...)                                                                    \
    template <class A> void name(A x, size_t offset, half *to)                                     \
    {                                                                                              \
        __kiln_store<__VA_ARGS__>(x, offset, to);                                                  \
    }
#define __KILN_LOAD(name, N, Place)                                                                \
    template <int Late = N> auto name(size_t offset, const half *from)                             \
    {                                                                                              \
        return __kiln_load<Late, Place>(offset, from);                                             \
    }
#define __KILN_HALF_TYPE(type, N)                                                                  \
    __KILN_AS(type)                                                                                \
    __KILN_EACH_ROUNDING(__KILN_TO_HALF, convert_##type, N)                                        \
    __KILN_LOAD(vload_##type, N, half)                                                             \
    __KILN_LOAD(vloada_##type, N, type)                                                            \
    __KILN_EACH_ROUNDING(__KILN_STORE, vstore_##type, N, half)                                     \
    __KILN_EACH_ROUNDING(__KILN_STORE, vstorea_##type, N, type)
#define __KILN_HALF_VECTOR(T, N) __KILN_HALF_TYPE(T##N, N)
__KILN_HALF_TYPE(half, 1)
__KILN_EACH_WIDTH(__KILN_HALF_VECTOR, half)

} // namespace __kiln_opencl
