/* clkiln/opencl_as_cuda, in C++: several components of a vector at once, as in v.xy, v.s0246 and
 * v.lo.
 *
 * Each such name after a dot is respelled as a call, with __KILN_READ or, before an assignment,
 * __KILN_WRITE. What is read is const, so an assignment that was not seen does not compile. */

namespace __kiln
{

/* A swizzle's form is one of these, or the number of components that it lists. */
enum { lower_half = -1, upper_half = -2, even_half = -3, odd_half = -4 };

constexpr bool __kiln_is(const char *a, const char *b)
{
    return *a == *b && (!*a || __kiln_is(a + 1, b + 1));
}

constexpr const char *__kiln_listed(const char *name)
{
    return *name == 's' || *name == 'S' ? name + 1 : name;
}

constexpr int __kiln_form(const char *name)
{
    const char *halves[] = {"lo", "hi", "even", "odd"};
    for (int i = 0; i < 4; i++)
        if (__kiln_is(name, halves[i]))
            return lower_half - i;
    int count = 0;
    while (__kiln_listed(name)[count])
        count++;
    return count;
}

/* Four bits for each listed component, the first lowest. */
constexpr unsigned long __kiln_components(const char *name)
{
    unsigned long list = 0;
    for (int i = __kiln_form(name) - 1; i >= 0; i--) {
        char c = __kiln_listed(name)[i];
        int digit = c <= '9' ? c - '0' : (c | 32) - 'a' + 10;
        list = list << 4 | ((c == 'w' ? 3 : c >= 'x' ? c - 'x' : digit) & 15);
    }
    return list;
}

template <class T, int N> struct one_or_more {
    using type = vec<T, N>;
};
template <class T> struct one_or_more<T, 1> {
    using type = T;
};

/* Components to write to. T may be volatile. */
template <class Element, class T, int N> struct swizzled {
    using value = vec<Element, N>;
    using target = __KILN_LANE_TARGET(T);
    T *lanes[N];
    target x = (*this)[0], y = (*this)[1], z = (*this)[2], w = (*this)[3];
    target s0 = x, s1 = y, s2 = z, s3 = w;
    target s4 = (*this)[4], s5 = (*this)[5], s6 = (*this)[6], s7 = (*this)[7];

    T &operator[](int i) const { return *lanes[i % N]; }

    value read() const
    {
        value part{};
        for (int i = 0; i < N; i++)
            part[i] = __KILN_GET(*lanes[i]);
        return part;
    }
    value operator=(value part)
    {
        for (int i = 0; i < N; i++)
            __KILN_SET(*lanes[i], part[i]);
        return part;
    }
    template <class Name> decltype(auto) __kiln_write(Name)
    {
        return __KILN_PACK(Name::template place<value>(*this));
    }
};

template <int Form, unsigned long Components> struct swizzle {
    /* A vector of three has the halves of one of four. */
    static constexpr int count(int n) { return Form > 0 ? Form : (n + 1) / 2; }

    static constexpr int lane(int n, int i)
    {
        switch (Form) {
        case lower_half:
            return i;
        case upper_half:
            return count(n) + i;
        case even_half:
            return 2 * i;
        case odd_half:
            return 2 * i + 1;
        default:
            return int(Components >> 4 * i & 15);
        }
    }

    static constexpr bool fits(int n)
    {
        for (int i = 0; i < Form; i++)
            if (lane(n, i) >= n)
                return false;
        return true;
    }

    template <class V>
    using value = typename one_or_more<typename V::element, count(width<V>())>::type;

    template <class V> static constexpr const value<V> read(const V &whole)
    {
        static_assert(fits(width<V>()), "this vector has no such component");
        if constexpr (width<value<V>>() == 1) {
            return whole[lane(width<V>(), 0)];
        } else {
            value<V> part{};
            for (int i = 0; i < width<value<V>>(); i++)
                part[i] = whole[lane(width<V>(), i)];
            return part;
        }
    }

    /* `whole` has the components of a V. Each call adds the address of one more. */
    template <class V, class Whole, class T, class... Others>
    static decltype(auto) gather(Whole &whole, T *first, Others... others)
    {
        constexpr int size = count(width<V>()), known = 1 + sizeof...(Others);
        if constexpr (size == 1)
            return *first;
        else if constexpr (known == size)
            return swizzled<typename V::element, T, size>{{first, others...}};
        else
            return gather<V>(whole, first, others..., &whole[lane(width<V>(), known)]);
    }

    template <class V, class Whole> static decltype(auto) place(Whole &whole)
    {
        static_assert(fits(width<V>()), "this vector has no such component");
        return gather<V>(whole, &whole[lane(width<V>(), 0)]);
    }
};

template <class E, class T, int N> vec<E, N> operator++(swizzled<E, T, N> &&place, int)
{
    const vec<E, N> before = place.read();
    place = before + 1;
    return before;
}
template <class E, class T, int N> vec<E, N> operator--(swizzled<E, T, N> &&place, int)
{
    const vec<E, N> before = place.read();
    place = before - 1;
    return before;
}

#define __KILN_UPDATE(op)                                                                          \
    template <class E, class T, int N, class B> auto operator op(swizzled<E, T, N> &&place, B b)   \
    {                                                                                              \
        auto part = place.read();                                                                  \
        part op b;                                                                                 \
        return place = part;                                                                       \
    }
__KILN_EACH_ASSIGNMENT(__KILN_UPDATE)

} // namespace __kiln

template <int Form, unsigned long Components>
using __kiln_swizzle = __kiln::swizzle<Form, Components>;

#define __KILN_SWIZZLE(name)                                                                       \
    __kiln_swizzle<__kiln::__kiln_form(#name), __kiln::__kiln_components(#name)>
#define __KILN_READ(name) __kiln_read(__KILN_SWIZZLE(name)()) __KILN_UNPACK
#define __KILN_WRITE(name) __kiln_write(__KILN_SWIZZLE(name)()) __KILN_UNPACK

/* Follows a member of the program's own struct that has such a name, and answers the same calls. */
#define __KILN_MEMBER(name)                                                                        \
    inline __KILN_CONSTEXPR_UNLESS_PACKED auto &__kiln_read(__KILN_SWIZZLE(name)) const            \
    {                                                                                              \
        return __KILN_PACK(name);                                                                  \
    }                                                                                              \
    inline auto &__kiln_read(__KILN_SWIZZLE(name)) { return __KILN_PACK(name); }                   \
    inline auto &__kiln_read(__KILN_SWIZZLE(name)) const volatile { return __KILN_PACK(name); }    \
    inline auto &__kiln_write(__KILN_SWIZZLE(name)) { return __KILN_PACK(name); }                  \
    inline auto &__kiln_write(__KILN_SWIZZLE(name)) volatile { return __KILN_PACK(name); }
