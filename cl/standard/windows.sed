# The standard headers where long has 32 bits, and size_t and ptrdiff_t are long long.
s/^#define LONG_MAX .*/#define LONG_MAX 2147483647L/
s/^#define ULONG_MAX .*/#define ULONG_MAX 4294967295UL/
s/^#define PTRDIFF_\(M..\) .*/#define PTRDIFF_\1 LLONG_\1/
s/^#define SIZE_MAX .*/#define SIZE_MAX ULLONG_MAX/
