/* Where two lists of changes, and so two runs or two worlds, differ. */
#ifndef WITS_PERSIST_DIFFERENCES_H
#define WITS_PERSIST_DIFFERENCES_H

#include "persist/changes.h"

enum { DIFFERENCES_KEPT = 6 };

typedef struct {
    aspect of;         /* ASPECT_COUNT: a call between the engine and the host */
    uint32_t agent;    /* its id, or 0 */
    char name[256];    /* of the key, or the act's path */
    char message[768]; /* says all of it */
} difference;

/* The first few, with keys before acts, and then by agent. */
typedef struct {
    uint32_t count; /* of all */
    difference first[DIFFERENCES_KEPT];
} differences;

typedef struct {
    const char *names[2]; /* as in "the replay" */
    const char *unlisted; /* a key that one side does not list: "unchanged" or "unset" */
    const world *world;   /* where agents' names are looked up, or NULL */
} sides;

/* Fails if the bytes are damaged, or for lack of memory. */
bool changes_compare(memory *mem, span ours, span theirs, const sides *words, differences *found,
                     fault *problem);

/* Looks, and compares that with a recording's TICKED or END. */
bool changes_check(observer *o, const entry *mark, differences *found, fault *problem);

/* They differ in something if their hashes do. A failure is left in the first world's fault. */
bool worlds_compare(world *w, world *other, differences *found);

/* As in `agent 3 (Ada)`. `w` may be NULL. */
void agent_describe(text *out, const world *w, uint32_t id);

#endif
