/* clkiln/opencl_as_cuda, in C++: reading and writing a volatile struct as a whole, and enums as
 * integers. With any other type, each comma below is the language's own and changes nothing. */

namespace __kiln
{

/* In pieces as wide as the alignment allows, so that no member is torn. */
template <class T> void __kiln_copy_volatile(volatile T &to, const volatile T &from)
{
    typedef unsigned_like<char[alignof(T) < 8 ? alignof(T) : 8]> __attribute__((may_alias)) piece;
    for (unsigned long i = 0; i < sizeof(T) / sizeof(piece); i++)
        ((volatile piece *)&to)[i] = ((const volatile piece *)&from)[i];
}

template <class T> struct volatile_object {
};
template <class T> struct volatile_object<volatile T> {
    using type = T;
};
template <class T> struct volatile_object<const volatile T> : volatile_object<volatile T> {
};
template <class Qualified, class T = typename volatile_object<Qualified>::type>
using volatile_struct = typename when<(__is_class(T) || __is_union(T)) && width<T>() == 1, T>::type;

template <class T> struct volatile_target {
    volatile T &whole;
    T operator=(T value) const
    {
        __kiln_copy_volatile(whole, value);
        return value;
    }
};

struct load_mark {
    template <class Qualified, class T = volatile_struct<Qualified>> T operator,(Qualified &from)
    {
        T value{};
        __kiln_copy_volatile<T>(value, from);
        return value;
    }
};
struct store_mark {
    template <class Qualified, class T = volatile_struct<Qualified>>
    volatile_target<T> operator,(Qualified &to)
    {
        return {to};
    }
};

} // namespace __kiln

#define __KILN_COPY_FROM(...) (__kiln::load_mark(), __VA_ARGS__)
#define __KILN_COPY_TO(...) (__kiln::store_mark(), __VA_ARGS__)

template <class Enum> using __kiln_integer_of = __underlying_type(Enum);
#define __KILN_INTEGER(...) __kiln_integer_of<__VA_ARGS__>
