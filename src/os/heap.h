/* Settings of the whole process's allocator, so the library may not use them. */
#ifndef KILN_OS_HEAP_H
#define KILN_OS_HEAP_H

/* A driver allocates in small pieces as it loads a program. On any thread but the first, the heap
 * would grow by a system call for each page. */
void kiln_grow_heaps_in_large_steps(void);

#endif
