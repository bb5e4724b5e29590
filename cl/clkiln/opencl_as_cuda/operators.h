/* clkiln/opencl_as_cuda, in C++: operators on vectors, and shifts that use only the low bits of
 * their count. */

namespace __kiln
{

#define __KILN_BINARY(op, ...)                                                                     \
    template <class A, class B, class V = vector_among<A, B>, class T = typename V::element>       \
    constexpr auto operator op(A a, B b)                                                           \
    {                                                                                              \
        return __kiln_map<V>([](auto x, auto y) { return __VA_ARGS__; }, a, b);                    \
    }
#define __KILN_ASSIGNING(op, ...)                                                                  \
    __KILN_BINARY(op, __VA_ARGS__)                                                                 \
    template <class T, int N, class B> vec<T, N> operator op##=(volatile vec<T, N> &a, B b)        \
    {                                                                                              \
        return __KILN_SET(a, __KILN_GET(a) op b);                                                  \
    }                                                                                              \
    template <class T, int N, class B> vec<T, N> operator op##=(vec<T, N> &a, B b)                 \
    {                                                                                              \
        return __KILN_SET(a, __KILN_GET(a) op b);                                                  \
    }
#define __KILN_ARITHMETIC(op) __KILN_ASSIGNING(op, T(x op y))
#define __KILN_COMPARISON(op) __KILN_BINARY(op, __kiln_truth<T>(x op y))

template <class T, class Count> constexpr int __kiln_masked(Count count)
{
    return int(count & (8 * sizeof(T) - 1));
}
template <class T, class Count> constexpr T __kiln_left(T value, Count count)
{
    static_assert(!is_float<T>(), "only integers can be shifted");
    return T(unsigned_like<T>(value) << __kiln_masked<T>(count));
}
template <class T, class Count> constexpr T __kiln_right(T value, Count count)
{
    return T(value >> __kiln_masked<T>(count));
}

__KILN_ARITHMETIC(+)
__KILN_ARITHMETIC(-)
__KILN_ARITHMETIC(*)
__KILN_ARITHMETIC(/)
__KILN_ARITHMETIC(%)
__KILN_ARITHMETIC(&)
__KILN_ARITHMETIC(|)
__KILN_ARITHMETIC(^)
__KILN_ASSIGNING(<<, __kiln_left(x, y))
__KILN_ASSIGNING(>>, __kiln_right(x, y))
__KILN_COMPARISON(==)
__KILN_COMPARISON(!=)
__KILN_COMPARISON(<)
__KILN_COMPARISON(>)
__KILN_COMPARISON(<=)
__KILN_COMPARISON(>=)
__KILN_COMPARISON(&&)
__KILN_COMPARISON(||)

#define __KILN_UNARY(op, ...)                                                                      \
    template <class T, int N> constexpr auto operator op(vec<T, N> a)                              \
    {                                                                                              \
        return __kiln_map<vec<T, N>>([](T x) { return __VA_ARGS__; }, a);                          \
    }
__KILN_UNARY(+, x)
__KILN_UNARY(-, T(-x))
__KILN_UNARY(~, T(~x))
__KILN_UNARY(!, __kiln_truth<T>(!x))

#define __KILN_STEP(op, change)                                                                    \
    template <class T, int N> vec<T, N> operator op(vec<T, N> &a) { return a += change; }          \
    template <class T, int N> vec<T, N> operator op(vec<T, N> &a, int)                             \
    {                                                                                              \
        vec<T, N> before = __KILN_GET(a);                                                          \
        a += change;                                                                               \
        return before;                                                                             \
    }
__KILN_STEP(++, 1)
__KILN_STEP(--, -1)

/* No operator can be overloaded for two integers, so `a << b` is respelled as
 * `a << __kiln_shift << b`. That binds alike, and in #if, where the name is 0, it means the same.
 */
enum shift_mark { __kiln_shift };
template <class T> struct shifted {
    T value;
};

/* Likewise `a <<= b` becomes `a <<= __kiln_count() = b`. */
template <class T> struct counted {
    T value;
};
struct count_mark {
    template <class T> constexpr counted<T> operator=(T count) const { return {count}; }
};

#define __KILN_SHIFT(op, on_scalars)                                                               \
    template <class A, class = if_scalar<A>> constexpr auto operator op(A a, shift_mark)           \
    {                                                                                              \
        return shifted<decltype(+a)>{+a};                                                          \
    }                                                                                              \
    template <class T, int N> constexpr auto operator op(vec<T, N> a, shift_mark)                  \
    {                                                                                              \
        return shifted<vec<T, N>>{a};                                                              \
    }                                                                                              \
    template <class A, class B> constexpr A operator op(shifted<A> a, B count)                     \
    {                                                                                              \
        if constexpr (width<A>() == 1)                                                             \
            return on_scalars(a.value, count);                                                     \
        else                                                                                       \
            return a.value op count;                                                               \
    }                                                                                              \
    template <class A, class B, class = if_scalar<A>> auto operator op##=(A &a, counted<B> count)  \
    {                                                                                              \
        return __KILN_SET(a, on_scalars(+__KILN_GET(a), count.value));                             \
    }                                                                                              \
    template <class T, int N, class B> vec<T, N> operator op(vec<T, N> a, counted<B> count)        \
    {                                                                                              \
        return a op count.value;                                                                   \
    }
__KILN_SHIFT(<<, __kiln_left)
__KILN_SHIFT(>>, __kiln_right)

} // namespace __kiln

using __kiln::__kiln_shift;
using __kiln_count = __kiln::count_mark;
