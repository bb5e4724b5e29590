/* clkiln/opencl_as_cuda, in C++: the ?: whose condition is a vector.
 *
 * C++ cannot overload it, and clkiln does not know a condition's type. So each `c ? a : b` has a
 * number, and takes the first of these forms that compiles. An error names the number.
 *
 *   c || __kiln_ask<7> + 1 ? a : b                                 for a scalar, even in #if
 *   c || __kiln_then<7>((a)) || __kiln_else(b) = __kiln_end()      for a vector
 *   __KILN_EITHER_ONCE((c), (a), (b))                              for both, as in a macro
 *   __KILN_EITHER((c), (a), (b))                                   for both, where no lambda may be
 *
 * The first two bind as ?: does, whatever text a macro puts around them. */

namespace __kiln
{

template <int Number> struct vector_at;
template <int Number> struct scalar_at;
template <class Where> struct unforeseen {
    static_assert(is_same<Where, void>(), "this ?: needs another form");
    using type = bool;
};

template <int Number> struct question {
    constexpr question operator+(int) const { return {}; }
    constexpr explicit operator bool() const { return false; }
};
template <class T, int N, int Number>
typename unforeseen<vector_at<Number>>::type operator||(vec<T, N>, question<Number>);

/* Two scalars of one type keep it; C makes an int of a comparison and of an enumerator. */
template <class A, class B> constexpr auto __kiln_common()
{
    if constexpr (width<A>() > 1 || width<B>() > 1)
        return typename vector_argument<A, B>::element();
    else if constexpr (is_same<A, B>() && !is_same<A, bool>() && !__is_enum(A))
        return A();
    else
        return A() + B();
}

struct end_mark {
};
template <class C, class A, class B> struct choice {
    C condition;
    A yes;
    B no;

    constexpr auto operator=(end_mark) const
    {
        if constexpr (width<C>() == 1) {
            return condition ? yes : no;
        } else {
            using T = decltype(__kiln_common<A, B>());
            using Mask = typename C::element;
            static_assert(Mask(0.5) == Mask(0) && sizeof(Mask) == sizeof(T),
                          "a vector condition of ?: needs integers as wide as the result's");
            vec<T, width<C>()> result{};
            for (int i = 0; i < width<C>(); i++)
                result[i] = signed_like<Mask>(condition[i]) < 0
                                ? __kiln_lane<decltype(result)>(yes, i)
                                : __kiln_lane<decltype(result)>(no, i);
            return result;
        }
    }
};

template <class B> struct second_arm {
    B value;
};
template <class C, class A> struct half_choice {
    C condition;
    A yes;
    template <class B> constexpr choice<C, A, B> operator||(second_arm<B> no) const
    {
        return {condition, yes, no.value};
    }
};

enum { either_kind = -1 };
template <int Number, class A> struct first_arm {
    A value;
};
template <int Number, class C, class A>
constexpr half_choice<C, A> operator||(C condition, first_arm<Number, A> yes)
{
    if constexpr (width<C>() == 1 && Number != either_kind)
        typename unforeseen<scalar_at<Number>>::type();
    return {condition, yes.value};
}
template <int Number, class T, int N, class A>
constexpr half_choice<vec<T, N>, A> operator||(vec<T, N> condition, first_arm<Number, A> yes)
{
    return {condition, yes.value};
}

template <class C> constexpr bool __kiln_holds(C condition)
{
    if constexpr (width<C>() == 1)
        return bool(condition);
    else
        return false;
}

/* Whether a macro's argument has put an operator into a condition that binds less than ?: does. */
constexpr bool __kiln_is_loose(const char *text)
{
    for (int depth = 0; *text; text++) {
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        const bool is_angle = depth && (text[0] == '<' || text[0] == '>') && text[0] != text[-1];
        if ((is_angle || *text == '!' || *text == '=') && text[1] == '=')
            text++;
        else if (depth == 1 && (*text == '?' || *text == ',' || *text == '='))
            return true;
    }
    return false;
}
template <class C, bool IsLoose> constexpr bool __kiln_is_vector()
{
    static_assert(!IsLoose, "put the condition of this ?: in parentheses");
    return width<C>() > 1;
}

template <class T> struct is_pointer : sameness<T, T *> {
};
template <class T> struct is_pointer<T *> : sameness<T, T> {
};

/* A scalar condition evaluates one arm, and a vector both. Any error here leads to the last form.
 */
template <bool IsLoose, class C, class A, class B> auto __kiln_either(C condition, A yes, B no)
{
    static_assert(!is_pointer<decltype(yes())>::value && !is_pointer<decltype(no())>::value,
                  "a pointer may outlive a temporary of its arm");
    if constexpr (__kiln_is_vector<C, IsLoose>())
        return choice<C, decltype(yes()), decltype(no())>{condition, yes(), no()} = end_mark();
    else
        return condition ? yes() : no();
}

} // namespace __kiln

template <int Number> constexpr __kiln::question<Number> __kiln_ask{};
template <int Number, class A> constexpr __kiln::first_arm<Number, A> __kiln_then(A value)
{
    return {value};
}
template <class B> constexpr __kiln::second_arm<B> __kiln_else(B value) { return {value}; }
using __kiln_end = __kiln::end_mark;

/* This wraps each macro in an #if. A macro is not expanded within itself, so it can tell. */
#define __KILN_IN_IF(nothing, ...) nothing##__VA_ARGS__
#define __KILN_BY_PLACE(in_code, in_if) __KILN_FORM(__KILN_IN_IF(, , in_code), in_if, )
#define __KILN_FORM(...) __KILN_2ND(__VA_ARGS__)

#define __KILN_MARK(name) __KILN_BY_PLACE(__KILN_MARK_IN_CODE, __KILN_DROP)(name)
#define __KILN_MARK_IN_CODE(name) __kiln_##name(),

#define __KILN_EITHER(c, a, b) __KILN_BY_PLACE(__KILN_EITHER_IN_CODE, __KILN_EITHER_IN_IF)(c, a, b)
#define __KILN_EITHER_IN_IF(c, a, b) (c ? a : b)
#define __KILN_EITHER_IN_CODE(c, a, b)                                                             \
    (__kiln::__kiln_is_vector<decltype(+c), __kiln::__kiln_is_loose(__KILN_TEXT(c))>()             \
         ? (c || __kiln_then<-1>(a) || __kiln_else b = __kiln_end())                               \
     : __kiln::__kiln_holds(c) ? a                                                                 \
                               : b)

/* The form above repeats its operands, which multiplies with each level of nesting. */
#define __KILN_EITHER_ONCE(c, a, b)                                                                \
    __KILN_BY_PLACE(__KILN_ONCE_IN_CODE, __KILN_EITHER_IN_IF)(c, a, b)
#define __KILN_ONCE_IN_CODE(c, a, b)                                                               \
    __kiln::__kiln_either<__kiln::__kiln_is_loose(__KILN_TEXT(c))>(                                \
        c, [&] { return a; }, [&] { return b; })
