/* clkiln/opencl_as_cuda, in C++: the macros that OpenCL C predefines. */

#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define __OPENCL_VERSION__ 120
#define __OPENCL_C_VERSION__ 120
#define __ENDIAN_LITTLE__ 1

#define cl_khr_byte_addressable_store 1
#define cl_khr_fp16 1
#define cl_khr_fp64 1
#define cl_khr_global_int32_base_atomics 1
#define cl_khr_global_int32_extended_atomics 1
#define cl_khr_int64_base_atomics 1
#define cl_khr_int64_extended_atomics 1
#define cl_khr_local_int32_base_atomics 1
#define cl_khr_local_int32_extended_atomics 1

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2

#define CHAR_BIT 8
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define CHAR_MAX SCHAR_MAX
#define CHAR_MIN SCHAR_MIN
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffU
#define LONG_MAX 0x7fffffffffffffffL
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 0xffffffffffffffffUL

#define HALF_RADIX 2
#define HALF_DIG 3
#define HALF_MANT_DIG 11
#define HALF_MAX_10_EXP 4
#define HALF_MAX_EXP 16
#define HALF_MIN_10_EXP (-4)
#define HALF_MIN_EXP (-13)
#define HALF_MAX 0x1.ffcp15h
#define HALF_MIN 0x1p-14h
#define HALF_EPSILON 0x1p-10h
#define FLT_RADIX 2
#define FLT_DIG 6
#define FLT_MANT_DIG 24
#define FLT_MAX_10_EXP 38
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MIN_EXP (-125)
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_DIG 15
#define DBL_MANT_DIG 53
#define DBL_MAX_10_EXP 308
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MIN_EXP (-1021)
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52

#define MAXFLOAT FLT_MAX
#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 3
/* These versions have no __builtin_bit_cast. They divide at run time unless they need a constant,
 * and then give 0 / 0 a minus sign. */
constexpr float __kiln_beyond(bool is_nan)
{
    constexpr float infinity = 1.0f / 0.0f, nan = -(0.0f / 0.0f);
    return is_nan ? nan : infinity;
}
#define INFINITY __kiln_beyond(false)
#define HUGE_VAL ((double)INFINITY)
#define NAN __kiln_beyond(true)
#else
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define HUGE_VAL __builtin_bit_cast(double, 0x7ff0000000000000)
#define NAN __builtin_bit_cast(float, 0x7fffffff)
#endif
#define HUGE_VALF INFINITY

#define M_E 2.718281828459045
#define M_E_F 2.718281828459045f
#define M_E_H 2.718281828459045h
#define M_LOG2E 1.4426950408889634
#define M_LOG2E_F 1.4426950408889634f
#define M_LOG2E_H 1.4426950408889634h
#define M_LOG10E 0.4342944819032518
#define M_LOG10E_F 0.4342944819032518f
#define M_LOG10E_H 0.4342944819032518h
#define M_LN2 0.6931471805599453
#define M_LN2_F 0.6931471805599453f
#define M_LN2_H 0.6931471805599453h
#define M_LN10 2.302585092994046
#define M_LN10_F 2.302585092994046f
#define M_LN10_H 2.302585092994046h
#define M_PI 3.141592653589793
#define M_PI_F 3.141592653589793f
#define M_PI_H 3.141592653589793h
#define M_PI_2 1.5707963267948966
#define M_PI_2_F 1.5707963267948966f
#define M_PI_2_H 1.5707963267948966h
#define M_PI_4 0.7853981633974483
#define M_PI_4_F 0.7853981633974483f
#define M_PI_4_H 0.7853981633974483h
#define M_1_PI 0.3183098861837907
#define M_1_PI_F 0.3183098861837907f
#define M_1_PI_H 0.3183098861837907h
#define M_2_PI 0.6366197723675814
#define M_2_PI_F 0.6366197723675814f
#define M_2_PI_H 0.6366197723675814h
#define M_2_SQRTPI 1.1283791670955126
#define M_2_SQRTPI_F 1.1283791670955126f
#define M_2_SQRTPI_H 1.1283791670955126h
#define M_SQRT2 1.4142135623730951
#define M_SQRT2_F 1.4142135623730951f
#define M_SQRT2_H 1.4142135623730951h
#define M_SQRT1_2 0.7071067811865476
#define M_SQRT1_2_F 0.7071067811865476f
#define M_SQRT1_2_H 0.7071067811865476h
