/* What the library and `clkiln run` agree on about the journal. That is a private directory in
 * which each process of the command tells `clkiln run` what it built. */
#ifndef KILN_JOURNAL_FORMAT_H
#define KILN_JOURNAL_FORMAT_H

#define KILN_JOURNAL_VARIABLE "CLKILN_JOURNAL"

/* A file that exists once any process has used OpenCL or the library. */
#define KILN_JOURNAL_SEEN "seen"

#endif
