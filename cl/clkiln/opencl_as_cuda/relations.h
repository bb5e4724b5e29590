/* clkiln/opencl_as_cuda, in C++: the relational functions. True is 1 for scalars, and all ones
 * in a vector. */

namespace __kiln_opencl
{

template <class T> constexpr T __kiln_least_normal()
{
    return is_same<T, float>() ? FLT_MIN : T(DBL_MIN);
}

#define __KILN_RELATION(name, parameters, holds)                                                   \
    inline int name(parameters(float)) { return holds; }                                           \
    inline int name(parameters(double)) { return holds; }                                          \
    __KILN_ON_HALVES(name)                                                                         \
    __KILN_ON_VECTORS(name, __kiln_truth<T>(name(x...)))
__KILN_RELATION(isequal, __KILN_TWO, x == y)
__KILN_RELATION(isnotequal, __KILN_TWO, x != y)
__KILN_RELATION(isgreater, __KILN_TWO, x > y)
__KILN_RELATION(isgreaterequal, __KILN_TWO, x >= y)
__KILN_RELATION(isless, __KILN_TWO, x < y)
__KILN_RELATION(islessequal, __KILN_TWO, x <= y)
__KILN_RELATION(islessgreater, __KILN_TWO, x<y || x> y)
__KILN_RELATION(isordered, __KILN_TWO, x == x && y == y)
__KILN_RELATION(isunordered, __KILN_TWO, x != x || y != y)
__KILN_RELATION(isnan, __KILN_ONE, x != x)
__KILN_RELATION(isinf, __KILN_ONE, fabs(x) == INFINITY)
__KILN_RELATION(isfinite, __KILN_ONE, fabs(x) < INFINITY)
__KILN_RELATION(isnormal, __KILN_ONE, isfinite(x) && fabs(x) >= __kiln_least_normal<decltype(x)>())
__KILN_RELATION(signbit, __KILN_ONE, __kiln_bits<signed_like<decltype(x)>>(x) < 0)

/* These look at the top bit, of scalars too. */
inline int any(int x) { return x < 0; }
inline int any(long x) { return x < 0; }
inline int all(int x) { return x < 0; }
inline int all(long x) { return x < 0; }

template <class T, int N> int any(vec<T, N> x)
{
    T bits = 0;
    for (int i = 0; i < N; i++)
        bits |= x[i];
    return signed_like<T>(bits) < 0;
}
template <class T, int N> int all(vec<T, N> x) { return !any(~x); }

template <class T, class C, class = if_scalar<T>, class = if_scalar<C>>
T select(T a, T b, C condition)
{
    return condition ? b : a;
}

template <class A, class B, class C, int N, class V = vector_argument<A, B>>
V select(A a, B b, vec<C, N> condition)
{
    return __kiln_map<V>([](auto x, auto y, C c) { return signed_like<C>(c) < 0 ? y : x; }, a, b,
                         condition);
}

template <class T, class = if_scalar<T>> T bitselect(T a, T b, T mask)
{
    using U = unsigned_like<T>;
    U from_b = __kiln_bits<U>(mask);
    return __kiln_bits<T>(U((__kiln_bits<U>(a) & ~from_b) | (__kiln_bits<U>(b) & from_b)));
}
__KILN_LANEWISE(bitselect)

template <class T, int M, class U, int N>
vec<T, N> shuffle2(vec<T, M> a, vec<T, M> b, vec<U, N> mask)
{
    return __kiln_map<vec<U, N>>([=](U i) { return (i & M ? b : a)[i & (M - 1)]; }, mask);
}
template <class V, class Mask> auto shuffle(V a, Mask mask) { return shuffle2(a, a, mask); }

} // namespace __kiln_opencl
