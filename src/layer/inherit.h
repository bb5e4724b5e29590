/* A loader that cuts its list of libraries in place leaves only the first for child processes. */
#ifndef KILN_LAYER_INHERIT_H
#define KILN_LAYER_INHERIT_H

/* Call this while the loader is at the layer's place in that list. Children then get what they
 * would have got without clkiln, and the layer too. */
void kiln_keep_for_children(const char *variable);

#endif
