/* The core's main types, named ahead so that its headers can refer to each other. */
#ifndef WITS_CORE_TYPES_H
#define WITS_CORE_TYPES_H

#include "base/array.h"
#include "base/lanes.h"
#include "base/symbol.h"
#include "base/text.h"

typedef struct wits_world world;
typedef struct archive archive;
typedef struct runtime runtime;
typedef struct brain brain;
typedef struct program program;
typedef struct node node;
typedef struct act_kind act_kind;
typedef struct block block;
typedef struct frame frame;
typedef struct details details;
typedef struct explainer explainer;
typedef struct job_arguments job_arguments;
typedef struct steering steering;
typedef struct trial trial;

/* A script's function or constant, owned by a program. Zero is none. */
typedef uint32_t script_constant;

/* A script's object that a world keeps alive. It is counted; zero is none. */
typedef uint32_t script_ref;

/* Where an agent lives. It holds until the agent despawns or swaps its brain. */
typedef struct {
    block *block; /* NULL: no agent */
    unsigned lane;
} seat;

/* How deep acts, and expressions, may nest. */
enum { NESTING_LIMIT = 200 };

#endif
