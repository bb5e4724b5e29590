/* clkiln/opencl_as_cuda, in C++: members of packed structs.
 *
 * Such a member may lie at any address, but a reference to it forgets that, and the GPU stops a
 * kernel at a misaligned access. So whatever takes the program's objects by reference goes through
 * these macros. They do nothing in a program that packs no struct. */

#define __KILN_EACH_ASSIGNMENT(macro)                                                              \
    macro(+=) macro(-=) macro(*=) macro(/=) macro(%=) macro(&=) macro(|=) macro(^=) macro(<<=)     \
        macro(>>=)

#ifdef __KILN_WITH_PACKING

namespace __kiln
{

template <class T> struct bare {
    using type = T;
};
template <class T> struct bare<const T> : bare<T> {
};
template <class T> struct bare<volatile T> : bare<T> {
};
template <class T> struct bare<const volatile T> : bare<T> {
};

/* The compiler folds this for a private variable, which so stays in registers. */
template <class T> bool __kiln_is_aligned(T &place)
{
    return (unsigned long)&place % alignof(T) == 0;
}

/* As volatile, the bytes are not joined again. */
template <class Qualified, class T = typename bare<Qualified>::type>
T __kiln_get_bytes(Qualified &place)
{
    T value;
#pragma unroll
    for (unsigned long i = 0; i < sizeof value; i++)
        ((char *)&value)[i] = ((const volatile char *)&place)[i];
    return value;
}

template <class Qualified, class T = typename bare<Qualified>::type>
constexpr T __kiln_get(Qualified &place)
{
    if (__builtin_is_constant_evaluated() || __kiln_is_aligned(place))
        return place;
    return __kiln_get_bytes(place);
}

template <class Qualified, class T = typename bare<Qualified>::type>
T __kiln_set(Qualified &place, typename bare<T>::type value)
{
    if (__kiln_is_aligned(place)) {
        place = value;
        return value;
    }
#pragma unroll
    for (unsigned long i = 0; i < sizeof value; i++)
        ((volatile char *)&place)[i] = ((const char *)&value)[i];
    return value;
}

/* A function cannot return a packed member, but it can return a struct around one. */
#pragma pack(push, 1)
template <class T> struct __attribute__((may_alias)) packed_place {
    T __kiln_content;
};
#pragma pack(pop)
template <class T> struct packed_value {
    T __kiln_content;
};
template <class T> packed_place<T> &__kiln_pack(T &place) { return *(packed_place<T> *)&place; }
template <class T> constexpr packed_value<T> __kiln_pack(T &&value) { return {value}; }

/* Stands for one component of a vector, only as the target of an assignment. */
template <class Qualified> struct lane_target {
    using T = typename bare<Qualified>::type;
    Qualified &lane;

    lane_target(Qualified &place) : lane(place) {}
    T operator=(T value) const { return __kiln_set(lane, value); }

#define __KILN_UPDATE_LANE(op)                                                                     \
    template <class B> T operator op(B b) const                                                    \
    {                                                                                              \
        T value = __kiln_get(lane);                                                                \
        value op b;                                                                                \
        return *this = value;                                                                      \
    }
    __KILN_EACH_ASSIGNMENT(__KILN_UPDATE_LANE)

    T operator++(int) const { return step(1); }
    T operator--(int) const { return step(-1); }
    T step(int change) const
    {
        T before = __kiln_get(lane);
        *this += change;
        return before;
    }
};

/* `a[i]` is respelled as `a[__kiln_index(i)]` or, before an assignment, `a[__kiln_target(i)]`. An
 * array takes either as a number, and a vector can tell which is meant. */
enum read_index : long {};
enum target_index : long {};

} // namespace __kiln

#define __KILN_INDEX(name, Index)                                                                  \
    template <class I> constexpr auto name(I i)->decltype(void(i % 1), Index())                    \
    {                                                                                              \
        return Index(+i);                                                                          \
    }                                                                                              \
    template <class T> constexpr T *name(T *array) { return array; }
__KILN_INDEX(__kiln_index, __kiln::read_index)
__KILN_INDEX(__kiln_target, __kiln::target_index)

/* What is read is const, so an assignment that was not seen does not compile. */
#define __KILN_READ_SUBSCRIPT(qualifiers)                                                          \
    constexpr const T operator[](read_index i) qualifiers                                          \
    {                                                                                              \
        return __kiln_get(__kiln_at<N>(*this, i));                                                 \
    }
#define __KILN_SUBSCRIPTS(qualifier)                                                               \
    __KILN_READ_SUBSCRIPT(qualifier)                                                               \
    __KILN_READ_SUBSCRIPT(const qualifier)                                                         \
    lane_target<qualifier T> operator[](target_index i) qualifier { return __kiln_at<N>(*this, i); }
#define __KILN_LANE_TARGET(T) lane_target<T>
#define __KILN_GET(place) __kiln::__kiln_get(place)
#define __KILN_SET(place, ...) __kiln::__kiln_set(place, __VA_ARGS__)
#define __KILN_PACK(...) __kiln::__kiln_pack(__VA_ARGS__)
#define __KILN_UNPACK .__kiln_content
#define __KILN_CONSTEXPR_UNLESS_PACKED

#else

#define __KILN_SUBSCRIPTS(qualifier)
#define __KILN_LANE_TARGET(T) T &
#define __KILN_GET(place) (place)
#define __KILN_SET(place, ...) ((place) = __VA_ARGS__)
#define __KILN_PACK(...) __VA_ARGS__
#define __KILN_UNPACK
#define __KILN_CONSTEXPR_UNLESS_PACKED constexpr

#endif
