/* The compiling half of the worker. */
#ifndef KILN_SERVE_H
#define KILN_SERVE_H

/* Answers the host until it goes. Returns an exit status; the process must end then. */
int kiln_serve(int socket);

#endif
