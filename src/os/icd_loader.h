/* How OpenCL's loaders find drivers and layers on this system. */
#ifndef KILN_OS_ICD_LOADER_H
#define KILN_OS_ICD_LOADER_H

#include "os/path.h"

/* The file name of clkiln's layer, by which a process can also ask for its loaded copy. */
extern const char kiln_layer_file_name[];
/* Where drivers and layers are registered, unless a variable says otherwise. */
extern const char kiln_usual_driver_registry[];
extern const char kiln_usual_layer_registry[];
/* A place where nothing is registered. */
extern const char kiln_empty_registry[];

/* Visits the library that one registered file names. */
void kiln_read_registration(const char *path, kiln_name_fn *visit, void *user);
/* Lists the libraries named by the files in `registry` that end with `suffix`: in the order of the
 * directory, or of the files' names. */
void kiln_list_registered(const char *registry, const char *suffix, bool is_sorted,
                          kiln_name_fn *visit, void *user);

/* Several loaders split a list of libraries by overwriting its colons, in the environment itself.
 * This lists the whole of it all the same, if the process was started with it. */
void kiln_list_cut_variable(const char *name, kiln_name_fn *visit, void *user);
/* Puts back the first of those colons, if there is one. */
void kiln_join_cut_variable(const char *name);

/* ocl-icd 2.3.5 finds no driver if OCL_ICD_VENDORS is the path of an .icd file and it has loaded a
 * library of OCL_ICD_FILENAMES, such as the layer. So from the layer's loading until the loader
 * calls it, that variable names the driver's library in place of the file. */
void kiln_protect_driver_choice(void);
void kiln_restore_driver_choice(void);

#endif
