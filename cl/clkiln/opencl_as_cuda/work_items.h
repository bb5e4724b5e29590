/* clkiln/opencl_as_cuda, in C++: work-item functions, barriers, atomics and printf. */

namespace __kiln_opencl
{

#define __KILN_EXTENT(name, variable, beyond)                                                      \
    inline size_t name(uint d)                                                                     \
    {                                                                                              \
        return d == 0 ? ::variable.x : d == 1 ? ::variable.y : d == 2 ? ::variable.z : beyond;     \
    }
__KILN_EXTENT(get_local_id, threadIdx, 0)
__KILN_EXTENT(get_local_size, blockDim, 1)
__KILN_EXTENT(get_group_id, blockIdx, 0)
__KILN_EXTENT(get_num_groups, gridDim, 1)

inline size_t get_global_id(uint d)
{
    return get_group_id(d) * get_local_size(d) + get_local_id(d);
}
inline size_t get_global_size(uint d) { return get_num_groups(d) * get_local_size(d); }
inline size_t get_global_offset(uint) { return 0; }

using cl_mem_fence_flags = uint;

inline void barrier(cl_mem_fence_flags) { ::__syncthreads(); }

inline void mem_fence(cl_mem_fence_flags flags)
{
    if (flags & CLK_GLOBAL_MEM_FENCE)
        ::__threadfence();
    else
        ::__threadfence_block();
}
inline void read_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
inline void write_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }

/* Each work-item copies its share at once, so to wait is a barrier. */
using event_t = int;
template <class T> event_t async_work_group_copy(T *to, const T *from, size_t count, event_t event)
{
    size_t row = get_local_id(2) * get_local_size(1) + get_local_id(1);
    size_t items = get_local_size(0) * get_local_size(1) * get_local_size(2);
    for (size_t i = row * get_local_size(0) + get_local_id(0); i < count; i += items)
        to[i] = from[i];
    return event;
}
inline void wait_group_events(int, event_t *) { ::__syncthreads(); }
template <class T> void prefetch(const T *, size_t) {}

/* CUDA's atomics take long long for 64 bits, and only min and max have a signed form of it. */
template <class T> struct __kiln_atomic;
#define __KILN_ATOMIC_TYPE(T, Bits, Ordered)                                                       \
    template <> struct __kiln_atomic<T> {                                                          \
        using bits = Bits;                                                                         \
        using ordered = Ordered;                                                                   \
    };
__KILN_ATOMIC_TYPE(int, uint, int)
__KILN_ATOMIC_TYPE(uint, uint, uint)
__KILN_ATOMIC_TYPE(long, unsigned long long, long long)
__KILN_ATOMIC_TYPE(ulong, unsigned long long, unsigned long long)

#define __KILN_ATOMIC(name, parameters, kind, function, ...)                                       \
    template <class T, class C = typename __kiln_atomic<T>::kind> T name parameters                \
    {                                                                                              \
        return T(::function((C *)p, __VA_ARGS__));                                                 \
    }
#define __KILN_ATOMIC_WITH(name, kind, function, operand)                                          \
    __KILN_ATOMIC(name, (volatile T * p, given<T> x), kind, function, operand)
#define __KILN_ATOMICS(prefix)                                                                     \
    __KILN_ATOMIC_WITH(prefix##add, bits, atomicAdd, C(x))                                         \
    __KILN_ATOMIC_WITH(prefix##sub, bits, atomicAdd, C(0) - C(x))                                  \
    __KILN_ATOMIC_WITH(prefix##xchg, bits, atomicExch, C(x))                                       \
    __KILN_ATOMIC_WITH(prefix##and, bits, atomicAnd, C(x))                                         \
    __KILN_ATOMIC_WITH(prefix## or, bits, atomicOr, C(x))                                          \
    __KILN_ATOMIC_WITH(prefix## xor, bits, atomicXor, C(x))                                        \
    __KILN_ATOMIC_WITH(prefix##min, ordered, atomicMin, C(x))                                      \
    __KILN_ATOMIC_WITH(prefix##max, ordered, atomicMax, C(x))                                      \
    __KILN_ATOMIC(prefix##inc, (volatile T * p), bits, atomicAdd, C(1))                            \
    __KILN_ATOMIC(prefix##dec, (volatile T * p), bits, atomicAdd, C(-1))                           \
    __KILN_ATOMIC(prefix##cmpxchg, (volatile T * p, given<T> expected, given<T> x), bits,          \
                  atomicCAS, C(expected), C(x))
__KILN_ATOMICS(atomic_)
__KILN_ATOMICS(atom_)

/* What ## makes of these names in a program that also declares an `and`, an `or` or a `xor`. */
#define atomic___kiln_name_and atomic_and
#define atomic___kiln_name_or atomic_or
#define atomic___kiln_name_xor atomic_xor

inline float atomic_xchg(volatile float *p, float x) { return ::atomicExch((float *)p, x); }

template <class T> T __kiln_promoted(T x) { return x; } /* half.h adds an overload */

/* CUDA's knows no vectors, and returns another number. */
template <class... A> int printf(const char *format, A... arguments)
{
    static_assert(((width<A>() == 1) && ...), "printf of a vector is not covered");
    return ::printf(format, __kiln_promoted(arguments)...) < 0 ? -1 : 0;
}

} // namespace __kiln_opencl
