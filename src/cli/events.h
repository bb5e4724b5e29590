/* What the events of a journal say about a whole run of a command. */
#ifndef CLI_EVENTS_H
#define CLI_EVENTS_H

#include "base/journal_format.h"

#include <jansson.h>

typedef struct event_list {
    kiln_event *items; /* in the order in which they happened */
    size_t count;
} event_list;

/* A build's name, or that of its first kernel if the application gave it none. */
const char *event_name(const kiln_event *event);

/* Returns the object of `build --json`. */
json_t *describe_events(const event_list *events, double milliseconds);

/* Each prints a warning that lists the programs with their reasons, if there are any. The first
 * begins with the final fetches that are left in the directory `fetches`, unless that is NULL. */
void finish_warming(const event_list *events, const char *fetches);
void warn_of_unrecorded(const event_list *events);

#endif
