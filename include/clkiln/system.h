/* What differs between operating systems. The other headers include this one. */
#ifndef CLKILN_SYSTEM_H
#define CLKILN_SYSTEM_H

#include <stddef.h>

/* On Windows a program needs no macro, whether it links the DLL or the static library. One that
 * links the DLL may define CLKILN_DLL, which saves a jump in each call. CLKILN_EXPORTS is for
 * building a DLL that exports these functions. */
#if defined(_WIN32) && defined(CLKILN_EXPORTS)
#define CLKILN_LINKAGE __declspec(dllexport)
#elif defined(_WIN32) && defined(CLKILN_DLL)
#define CLKILN_LINKAGE __declspec(dllimport)
#elif !defined(_WIN32) && defined(__GNUC__)
#define CLKILN_LINKAGE __attribute__((visibility("default")))
#else
#define CLKILN_LINKAGE
#endif

#ifdef __cplusplus
#define CLKILN_API extern "C" CLKILN_LINKAGE
#else
#define CLKILN_API CLKILN_LINKAGE
#endif

/* On Windows each module may have its own C runtime, and a FILE is good in only one of them. */
#ifdef _WIN32
#define CLKILN_SHARES_STREAMS 0
#else
#define CLKILN_SHARES_STREAMS 1
#endif

/* Define this yourself to use other headers, such as Khronos's on macOS. Between < and >, a
 * program's own macro named CL or h would be expanded. */
#ifndef CLKILN_OPENCL_HEADER
#ifdef __APPLE__
#define CLKILN_OPENCL_HEADER "OpenCL/cl.h"
#else
#define CLKILN_OPENCL_HEADER "CL/cl.h"
#endif
#endif

#endif
