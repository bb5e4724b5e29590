/* What Linux's own code needs of closing_by_range.c or closing_by_list.c. */
#ifndef KILN_OS_LINUX_CLOSING_H
#define KILN_OS_LINUX_CLOSING_H

/* For a forked child: closes at least those descriptors from `lowest` on that exec would keep. */
void kiln_close_from(int lowest);

#endif
