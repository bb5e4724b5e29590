/* clkiln/opencl_as_cuda, in C++: members of packed structs.
 *
 * Such a member may lie at any address, but a reference to it forgets that, and the GPU stops a
 * kernel at a misaligned access. So whatever takes the program's objects by reference goes through
 * these macros. They do nothing in a program that packs no struct. */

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

} // namespace __kiln

#define __KILN_GET(place) __kiln::__kiln_get(place)
#define __KILN_SET(place, ...) __kiln::__kiln_set(place, __VA_ARGS__)
#define __KILN_PACK(...) __kiln::__kiln_pack(__VA_ARGS__)
#define __KILN_UNPACK .__kiln_content
#define __KILN_CONSTEXPR_UNLESS_PACKED

#else

#define __KILN_GET(place) (place)
#define __KILN_SET(place, ...) ((place) = __VA_ARGS__)
#define __KILN_PACK(...) __VA_ARGS__
#define __KILN_UNPACK
#define __KILN_CONSTEXPR_UNLESS_PACKED constexpr

#endif
