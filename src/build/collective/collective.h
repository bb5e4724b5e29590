/* A collective build cuts each job in two. The asker, on the rank that wants the program, has the
 * recipe and the device. The proxy, on the reader, has the snapshot and the cache. Ranks with equal
 * recipes are a group and share one proxy. The lowest of them is the leader: it talks to the
 * reader, probes and compiles, and shares the outcome with the rest. */
#ifndef KILN_COLLECTIVE_H
#define KILN_COLLECTIVE_H

#include "build/collective/post.h"
#include "build/job.h"

typedef struct kiln_asker {
    kiln_ferry *ferry;
    kiln_job *job;
    kiln_letter request;
    kiln_letter outcome; /* for the group */
} kiln_asker;

/* A leader does what the reader says, and returns its answer. `order` must last as the job does. */
kiln_letter kiln_asker_obey(kiln_asker *asker, const kiln_letter *order);
/* Shares the outcome, makes the program, and fails if any rank of the group does. */
void kiln_asker_conclude(kiln_asker *asker);

typedef struct kiln_refusal {
    kiln_hash binary;
    clkiln_error error;
} kiln_refusal;

typedef struct kiln_proxy {
    kiln_job job; /* first, so that the stand-in's context leads here */
    kiln_known_device stand_in;
    kiln_table handle_files;
    KILN_LIST(kiln_refusal) refusals;
    kiln_need need;
    bool is_compiled; /* so only its outcome is left */
} kiln_proxy;

/* Takes a proxy of all zeros, whose arena may hold the request, and reads the files. */
void kiln_proxy_begin(kiln_proxy *proxy, clkiln *kiln, const kiln_letter *request);
/* The order for what it needs, which must not be time. */
kiln_letter kiln_proxy_order(kiln_proxy *proxy, const kiln_ferry *ferry, kiln_arena *arena);
/* `reply` must last as the proxy does. */
void kiln_proxy_hear(kiln_proxy *proxy, const kiln_letter *reply);
/* Equal for proxies that one compile can serve. */
kiln_hash kiln_proxy_likeness(const kiln_proxy *proxy);
void kiln_proxy_follow(kiln_proxy *proxy, const kiln_proxy *compiled);
void kiln_proxy_end(kiln_proxy *proxy);

typedef struct kiln_group {
    int leader;
    kiln_proxy *proxy;
    bool has_order;
} kiln_group;

/* The reader's part, until every leader has said farewell. Takes proxies of all zeros, and frees
 * them. `own` is used only if the reader leads a group. */
void kiln_serve_groups(kiln_asker *own, clkiln *kiln, kiln_group *groups, size_t count);

/* From an asker to a proxy. What is read points into the input. */
void kiln_put_request(kiln_text *out, const kiln_job *job);
void kiln_get_request(kiln_reader *in, kiln_proxy *proxy);
/* From a proxy to an asker. The report is copied; the product and the unit point into the input. */
void kiln_put_outcome(kiln_text *out, kiln_job *job);
void kiln_get_outcome(kiln_reader *in, kiln_job *job);

#endif
