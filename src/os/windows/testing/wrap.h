/* Most of Windows's functions are called through a pointer, __imp_NAME, so that is what the linker
 * wraps. */
#ifndef KILN_OS_WINDOWS_TESTING_WRAP_H
#define KILN_OS_WINDOWS_TESTING_WRAP_H

/* Starts the definition of a wrapper, which reaches the function itself as KILN_REAL(NAME). */
#define KILN_WRAP_IMPORT(type, name, ...)                                                          \
    static type WINAPI wrapped_##name(__VA_ARGS__);                                                \
    extern type(WINAPI *__real___imp_##name)(__VA_ARGS__);                                         \
    type(WINAPI *__wrap___imp_##name)(__VA_ARGS__) = wrapped_##name;                               \
    static type WINAPI wrapped_##name(__VA_ARGS__)
#define KILN_REAL(name) __real___imp_##name

#endif
