/* What the C compiler offers beyond C11. */
#ifndef KILN_OS_ATTRIBUTES_H
#define KILN_OS_ATTRIBUTES_H

/* Has the arguments from number `first` on checked against the format in argument `text`. */
#ifdef __GNUC__
#define KILN_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define KILN_PRINTF(text, first)
#endif

/* An address in the code that called this function. Only the layer needs it. */
#define KILN_CALLER() (__extension__(void (*)(void)) __builtin_return_address(0))

#endif
