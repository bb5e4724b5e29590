/* A program that links entry.c starts there, and its main() gets its arguments as UTF-8. */
#ifndef KILN_OS_WINDOWS_ENTRY_H
#define KILN_OS_WINDOWS_ENTRY_H

/* What main() was called with. */
extern int kiln_word_count;
extern char **kiln_words;

#endif
