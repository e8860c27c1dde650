/* The acts of a film. A program is described once, and two that read alike are one. Each place
 * where one runs, as a brain or under some act, is a mount, whose acts take the next numbers in the
 * order written. Acts count from 1 here, with 0 for none, and from 0 in the page. */
#ifndef WITS_INSPECT_CAST_H
#define WITS_INSPECT_CAST_H

#include "core/act.h"
#include "core/details.h"
#include "inspect/tracks.h"

typedef struct {
    program *program; /* held, so that its address stays its own */
    uint32_t number;  /* of its description */
    map positions;    /* by bits_offset + 1: an act's, from 1, in the order written */
} known_program;

typedef struct {
    const known_program *of;
    uint32_t root;
} mount;

/* Details, written with a pen. */
typedef struct {
    details details;
    pen *pen;
    world *world;
} details_pen;

typedef struct {
    encoder *encoder;
    map programs;     /* by address: known_program */
    map descriptions; /* by hash: its number */
    map mounts;       /* by owner and description: its root */
    map files;        /* by hash: those whose source has been sought */
    map sources;      /* by hash: those that the index has */
    ARRAY(uint32_t) parents;
    text description, path, source;
    details_pen writer;
} cast;

void cast_begin(cast *all, encoder *e, world *w);

/* Lets go of the programs. What has been described keeps its numbers. */
void cast_release(cast *all);
void cast_free(cast *all);

/* `owner` is 0 for a brain. Without a root or without memory, the mount is zeroed. It lasts until
 * cast_release. */
mount cast_mount(cast *all, uint32_t owner, const program *of);

/* The act whose bits are so far into the mount's state. */
static inline uint32_t mount_act(mount in, size_t bits_offset)
{
    return in.of ? in.root - 1 + numbered(&in.of->positions, bits_offset + 1) : 0;
}

uint32_t cast_identify(cast *all, const frame *f, const node *n);

static inline uint32_t cast_parent(const cast *all, uint32_t act)
{
    return all->parents.items[act - 1];
}

/* A writer of details that writes with this pen. */
details *cast_details(cast *all, pen *with);

/* Adds the source of the file in a "file:line" to the index, once. */
void cast_add_source(cast *all, const char *where);

#endif
