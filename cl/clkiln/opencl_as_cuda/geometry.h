/* clkiln/opencl_as_cuda, in C++: the geometric functions. */

namespace __kiln_opencl
{

#define __KILN_SCALAR_GEOMETRY(T)                                                                  \
    inline T dot(T a, T b) { return a * b; }                                                       \
    inline T length(T a) { return fabs(a); }                                                       \
    inline T distance(T a, T b) { return fabs(a - b); }                                            \
    inline T normalize(T a) { return a == a ? sign(a) : a; }
__KILN_SCALAR_GEOMETRY(float)
__KILN_SCALAR_GEOMETRY(double)

template <class A, class B, class V = vector_argument<A, B>> auto dot(A a, B b)
{
    V products = a * b;
    auto sum = products[0];
    for (int i = 1; i < width<V>(); i++)
        sum += products[i];
    return sum;
}

template <class T, int N> vec<T, N> cross(vec<T, N> a, vec<T, N> b)
{
    vec<T, N> result{};
    result.x = a.y * b.z - a.z * b.y;
    result.y = a.z * b.x - a.x * b.z;
    result.z = a.x * b.y - a.y * b.x;
    return result;
}

/* Whether a sum of squares is clear of overflow and underflow. */
template <class T> bool __kiln_is_safe(T square)
{
    return square >= T(FLT_MIN / FLT_EPSILON) && square <= T(FLT_MAX);
}

template <class T, int N> T length(vec<T, N> a)
{
    T square = dot(a, a);
    if (__kiln_is_safe(square) || square != square)
        return sqrt(square);
    T result = a[0];
    for (int i = 1; i < N; i++)
        result = hypot(result, a[i]);
    return result;
}

template <class T, int N> vec<T, N> normalize(vec<T, N> a)
{
    T square = dot(a, a);
    if (__kiln_is_safe(square) || square != square)
        return a * rsqrt(square);
    T largest = 0;
    for (int i = 0; i < N; i++)
        largest = fmax(largest, fabs(a[i]));
    if (largest == 0)
        return a;
    for (int i = 0; i < N; i++)
        a[i] = fabs(a[i]) == INFINITY ? sign(a[i]) : a[i] / largest;
    return a * rsqrt(dot(a, a));
}

#ifndef __KILN_WITHOUT_HALF
/* Squares of halves soon leave their range, so they are summed as floats. */
template <int N> vec<float, N> __kiln_floats(vec<half, N> a)
{
    return __kiln_convert<float, N, false, to_zero>(a);
}
__KILN_ON_HALVES(dot)
__KILN_ON_HALVES(length)
__KILN_ON_HALVES(distance)
__KILN_ON_HALVES(normalize)
template <int N> half dot(vec<half, N> a, vec<half, N> b)
{
    return dot(__kiln_floats(a), __kiln_floats(b));
}
template <int N> half length(vec<half, N> a) { return length(__kiln_floats(a)); }
template <int N> vec<half, N> normalize(vec<half, N> a)
{
    return __kiln_to_half<N, to_even>(normalize(__kiln_floats(a)));
}
/* These have no form for halves, so they take them as floats. */
inline float fast_length(half a) { return length(float(a)); }
inline float fast_distance(half a, half b) { return distance(float(a), float(b)); }
inline float fast_normalize(half a) { return normalize(float(a)); }
#endif

template <class A, class B, class = vector_argument<A, B>> auto distance(A a, B b)
{
    return length(a - b);
}

template <class A> float fast_length(A a) { return sqrt(dot(a, a)); }
template <class A, class B> float fast_distance(A a, B b) { return fast_length(a - b); }
template <class A> A fast_normalize(A a)
{
    float square = dot(a, a);
    return square == 0 ? a : a * rsqrt(square);
}

} // namespace __kiln_opencl
