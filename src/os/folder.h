/* Whether two processes, perhaps on different hosts, mean one folder by the same path. */
#ifndef KILN_FOLDER_H
#define KILN_FOLDER_H

#include <stdbool.h>
#include <stdint.h>

enum { KILN_HOST_NAME_SIZE = 72 };

/* It has no padding, so it can be compared and sent as bytes. */
typedef struct kiln_folder_identity {
    uint64_t inode;
    /* These two are zero on a network file system, where hosts share the folder. */
    uint64_t device;
    char host[KILN_HOST_NAME_SIZE];
} kiln_folder_identity;

/* Returns false, with `identity` all zeros, if nothing is there. */
bool kiln_identify_folder(const char *path, kiln_folder_identity *identity);
void kiln_host_name(char name[KILN_HOST_NAME_SIZE]);

#endif
