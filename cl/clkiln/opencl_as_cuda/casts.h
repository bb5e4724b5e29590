/* clkiln/opencl_as_cuda, in C++: casts to vectors. `(T)x` is respelled as `__KILN_CAST((T), x)`,
 * which looks at x once its macros are expanded, and so tells a literal from a single value. */

namespace __kiln
{

/* What a checked cast goes through on its way to T. */
template <class T> struct checked_cast {
    using type = T;
};
template <class T> struct checked_cast<const T> : checked_cast<T> {
};
template <class T, int N> struct checked_cast<vec<T, N>> {
    struct type : vec<T, N> {
        template <class A> constexpr explicit type(A value) : vec<T, N>(widened(value)) {}
    };
    static constexpr vec<T, N> widened(vec<T, N> value) { return value; }
};

} // namespace __kiln

template <class T> using __kiln_checked = typename __kiln::checked_cast<T>::type;
template <class T> using __kiln_literal = __kiln::vector_among<decltype(+T())>;

#define __KILN_JOIN(a, b) __KILN_JOIN_NOW(a, b)
#define __KILN_JOIN_NOW(a, b) a##b
#define __KILN_BARE(...) __VA_ARGS__
#define __KILN_APPLY(macro, arguments) macro arguments
#define __KILN_TEXT(...) #__VA_ARGS__
#define __KILN_2ND(a, b, ...) b
#define __KILN_17TH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, ...) q

/* Of an operand whose macros are expanded: 0 if it starts with no parenthesis, 1 if that holds one
 * value, 2 if a list. */
#define __KILN_SHAPE(...) __KILN_APPLY(__KILN_2ND, (__KILN_COUNT __VA_ARGS__, 0, ))
#define __KILN_COUNT(...)                                                                          \
    , __KILN_17TH(__VA_ARGS__, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, ),

/* `type` comes in its parentheses. */
#define __KILN_CAST(type, ...)                                                                     \
    __KILN_JOIN(__KILN_CAST_, __KILN_SHAPE(__VA_ARGS__))(type) __VA_ARGS__
#define __KILN_CAST_0(type) type(__kiln_checked<__KILN_BARE type>)
#define __KILN_CAST_1(type) __KILN_CAST_0(type)
#define __KILN_CAST_2(type) __kiln_literal<__KILN_BARE type>

/* In a macro, `(a) b` may as well be an operand and an operator. */
#define __KILN_MAYBE_CAST(type, ...)                                                               \
    __KILN_JOIN(__KILN_MAYBE_CAST_, __KILN_SHAPE(__VA_ARGS__))(type) __VA_ARGS__
#define __KILN_MAYBE_CAST_0(type) type
#define __KILN_MAYBE_CAST_1(type) __KILN_CAST_1(type)
#define __KILN_MAYBE_CAST_2(type) __KILN_CAST_2(type)
