/* What the C compiler offers beyond C11. */
#ifndef KILN_OS_ATTRIBUTES_H
#define KILN_OS_ATTRIBUTES_H

#include <stdio.h> /* for __GLIBC__ and __MINGW_PRINTF_FORMAT */

/* Has the arguments from number `first` on checked against the format in argument `text`. */
#ifdef __MINGW32__
#define KILN_PRINTF(text, first) __attribute__((format(__MINGW_PRINTF_FORMAT, text, first)))
#elif defined(__GNUC__)
#define KILN_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define KILN_PRINTF(text, first)
#endif

/* The function runs when its library is loaded. Of the product, only the layer needs it. */
#define KILN_ON_LOADING __attribute__((constructor))

/* An address in the code that called this function. Only the layer needs it. */
#define KILN_CALLER() (__extension__(void (*)(void)) __builtin_return_address(0))

/* Has a function compiled for AVX2 too. The dynamic linker picks a version, which it would do
 * before a sanitizer has started. */
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__) &&       \
    !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define KILN_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define KILN_WIDE_VECTORS
#endif

/* The rest is for the tests and their fake drivers. */

#ifdef _WIN32
#define KILN_EXPORTED __declspec(dllexport)
#else
#define KILN_EXPORTED __attribute__((visibility("default")))
#endif

#define KILN_UNUSED __attribute__((unused))
#define KILN_TYPE_OF(expression) __typeof__(expression)
#define KILN_ADDRESS_OF(function) (__extension__(void *)(function))
#define KILN_LINKED_AS(name) __asm__(name)

/* The function gets the variable's address when its scope ends. */
#define KILN_AT_SCOPE_END(function) __attribute__((cleanup(function), unused))

#endif
