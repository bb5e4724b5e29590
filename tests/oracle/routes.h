/* The ways by which a request can become a program. */
#ifndef ORACLE_ROUTES_H
#define ORACLE_ROUTES_H

#include "oracle/compiler.h"
#include "oracle/scene.h"

/* The scene of the request has been entered. */
typedef struct trial {
    const compiler *with;
    const scene *now;
    const scene *meanwhile; /* for a route to enter while clkiln is still at work */
    clkiln *kiln;           /* new, and closed afterwards */
    clkiln_request request;
    const char *cache;   /* the handle's directory */
    bool is_uncacheable; /* false for a scene's first route, which finds that out */
} trial;

typedef struct result {
    const char *outcome;
    const char *remarks; /* the report's message and log */
    bool is_hit;
    bool is_uncacheable;
} result;

typedef enum hit_rule {
    MAY_HIT,
    HITS_AT_TIMES, /* at least once in a whole run */
    MUST_HIT       /* if the program compiles and is cacheable */
} hit_rule;

/* The scenes of a round. Compiles are slow, so a route is not followed in all of them. */
typedef enum phase { FIRST = 1 << 0, EDITED = 1 << 1, RESTORED = 1 << 2 } phase;

enum { MOST_ROUTES = 16 };

typedef struct route {
    const char *name;
    result (*follow)(const trial *given);
    const char *cache; /* lasts through a round, so a stale entry would be served */
    hit_rule hits;
    unsigned phases;
} route;

/* Ends with a route that has no name. */
extern const route local_routes[];

/* `report` stays the caller's. */
result result_of(const char *outcome, const clkiln_report *report);

#endif
