/* Include this in place of <math.h>. MinGW's macros name their float version whatever the type of
 * the argument, which -Wconversion takes for a loss of precision. */
#ifndef KILN_OS_REAL_H
#define KILN_OS_REAL_H

#include <math.h>

#ifdef __MINGW32__
#undef isfinite
#undef isinf
#undef isnan
#undef signbit
#define isfinite(value) __builtin_isfinite(value)
#define isinf(value) __builtin_isinf(value)
#define isnan(value) __builtin_isnan(value)
#define signbit(value) __builtin_signbit(value)
#endif

#endif
