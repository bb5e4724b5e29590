/* clkiln/opencl_as_cuda, in C++: a ?: between a half and another number.
 *
 * Each converts to the other, so C++ cannot decide. clkiln then respells `c ? a : b` as
 * `(__kiln_chosen(), c ? (__kiln_arm(), a) : (__kiln_arm(), b))`. With any other type than half,
 * each comma is the language's own and changes nothing. */

namespace __kiln
{

/* A half that converts only as C's rules go: from integers, and to the types above it. */
struct half_arm {
    half value;

    template <class S, class = typename when<is_same<typename usual<half, S>::type, half>()>::type,
              class = if_builtin<S>>
    constexpr half_arm(S integer) : value(integer)
    {
    }
    constexpr half_arm(half x, int) : value(x) {}

    template <class T, class = typename when<is_float<T>() || __is_class(T)>::type>
    constexpr operator T() const
    {
        return value;
    }
};

enum arm_mark {};
enum chosen_mark {};

template <class T, class = if_half<T>> constexpr half_arm operator,(arm_mark, T x)
{
    return {x, 0};
}
template <class T, class = typename when<is_same<T, half_arm>()>::type>
constexpr half operator,(chosen_mark, T arm)
{
    return arm.value;
}

} // namespace __kiln

/* As calls, these draw no warning that they have no effect. */
constexpr __kiln::arm_mark __kiln_arm() { return {}; }
constexpr __kiln::chosen_mark __kiln_chosen() { return {}; }
