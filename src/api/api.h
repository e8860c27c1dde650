/* What the public functions share. Each checks everything first, and ends a failure with
 * api_failure, so that wits_last_error never shows a fault that a script has caught. */
#ifndef WITS_API_API_H
#define WITS_API_API_H

#include "bind/loader.h"
#include "bind/private.h"
#include "core/blackboard.h"
#include "inspect/overlay.h"
#include "persist/recorder.h"

typedef struct {
    loaded_brain loaded;
    bool replaced;     /* a later one has its name */
    uint32_t found_as; /* its number in a recording, from 1 */
    map keys;          /* by name: the index in the world's `keys`, plus one */
} known_brain;

typedef struct {
    const brain *mind; /* NULL: the world */
    const key *key;    /* NULL: an undeclared key of an open brain */
    symbol *name;      /* held */
    uint32_t offset;
    bool plain; /* key_is_plain_number, and no recording need hear of a write */
} known_key;

/* A brain or key handle is its index plus a base that differs between worlds. Neither is ever
 * forgotten, so such a handle is good for as long as its world. */
typedef struct {
    uint64_t key_base, brain_base;
    ARRAY(known_key) keys;
    ARRAY(known_brain) brains;
    ARRAY(struct known_domain *) domains;
    map world_keys;
    wits_world_def def;
    private_state *private_lua;  /* NULL in an attached world */
    text saved;                  /* what wits_save last gave */
    text dumped;                 /* what wits_save_qtable last gave */
    overlay drawn;               /* what wits_overlay last gave */
    struct path_search *search;  /* of wits_find_path */
    ARRAY(wits_path_step) steps; /* what wits_get_path last gave */
    ARRAY(wits_job) after;       /* what wits_get_job_def last gave */
    struct assignment *assigner; /* made by the first wits_assign */
    recorder *recording;         /* NULL unless one is being made */
    struct taps *taps;           /* NULL unless one has been */
    uint32_t brains_found;
    bool has_loaded;
    fault last;
    fault miss;         /* of the last wits_find_brain, wits_find_key or wits_find_domain to fail */
    const char *missed; /* "brain", "key" or "domain"; NULL if none has failed */
} api_side;

static inline api_side *api_of(const world *w)
{
    return w->api;
}

/* Tells a stale handle from one that never was. */
static inline bool api_was_spawned(const world *w, wits_agent agent)
{
    return agent_id(agent) - 1 < w->last_id && (uint32_t)agent - 1 < w->places.words.count;
}

/* Makes the world's fault the last error, and returns its status. */
wits_status api_failure(world *w);

static inline wits_status api_status(world *w, bool succeeded)
{
    return succeeded ? WITS_OK : api_failure(w);
}

/* ---- Recording. A function that changes the world notes that once it has succeeded; one that may
 * run scripts, just before api_begin_scripts. api/player.c makes the same calls again. ---- */

#define API_RECORDS(w) HOOKED(api_of(w)->recording != NULL)

/* The fields are those of the entry's head, and with the second, that many rows must follow. */
#define API_NOTE(w, kind, ...) API_NOTE_ROWS(w, kind, 0, __VA_ARGS__)
#define API_NOTE_ROWS(w, kind, rows, ...)                                                          \
    (API_RECORDS(w)                                                                                \
         ? tape_put(&api_of(w)->recording->tape, kind, (tape_field[]){__VA_ARGS__}, rows)          \
         : (void)0)
#define API_NOTE_ROW(w, ...) tape_put_row(&api_of(w)->recording->tape, (tape_field[]){__VA_ARGS__})

/* As api_status, and notes a success. */
#define API_NOTED(w, succeeded, kind, ...)                                                         \
    ((succeeded) ? (API_NOTE(w, kind, __VA_ARGS__), WITS_OK) : api_failure(w))

#define TEXT_FIELD(string)                                                                         \
    {                                                                                              \
        .s = span_of(string)                                                                       \
    }
#define VALUE_FIELD(given)                                                                         \
    {                                                                                              \
        .v = (given) ? *(given) : (wits_value)                                                     \
        {                                                                                          \
            WITS_NIL                                                                               \
        }                                                                                          \
    }

/* `number` is the last field of the head. */
void api_note_route(world *w, entry_kind kind, const wits_path *route, uint64_t number);

/* Each puts the recording between the engine and a callback that the host has just provided. */
void api_tap_act(world *w, provider *of);
void api_tap_function(world *w, provider *of);
void api_tap_routes(world *w);

/* As the world is destroyed: the first before its agents go, and the second after. */
void api_end_recording(world *w);
void api_free_taps(world *w);

/* With the host's callbacks as it gave them, so that no recording hears of a call. */
const wits_world_def *api_untapped_def(const world *w);

/* Around whatever may run scripts. The end also hands out error reports and collects garbage. */
void api_begin_scripts(world *w);
wits_status api_end_scripts(world *w, bool succeeded);

/* ---- Checks. False, NULL or no seat leaves a fault. ---- */

static inline bool api_given(world *w, const void *pointer, const char *parameter)
{
    if (!pointer)
        fault_set(&w->fault, WITS_ERROR_ARGUMENT, "`%s` is NULL", parameter);
    return pointer;
}

seat api_seat(world *w, wits_agent agent);
known_brain *api_brain(world *w, wits_brain handle);

/* `kind` is a literal: "brain", "key" or "domain". The first ends a wits_find_ function, and gives
 * `handle`. The second sets the fault, which for zero repeats why the search failed. */
uint64_t api_found(world *w, const char *kind, uint64_t handle);
bool api_refuse_handle(world *w, const char *kind, uint64_t handle);

/* The caller holds what these two give. */
symbol *api_name(world *w, const char *name, const char *parameter);
bool api_value(world *w, const wits_value *given, value *out);

/* Fills in a host's def of any size, or NULL. What is newer than this library is zeroed. */
void api_init_def(void *def, size_t size, const void *defaults, size_t known_size);

/* Copies a def that begins with its size over the defaults in `into`. */
bool api_read_def(void *into, size_t size, const void *given, fault *problem);

/* Sets no fault. */
static inline const known_key *api_key(const world *w, wits_key handle)
{
    const api_side *api = api_of(w);
    uint64_t index = handle - api->key_base;
    return index < api->keys.count ? &api->keys.items[index] : NULL;
}

bool api_check_type(world *w, const symbol *name, wits_type type); /* of a new key */
bool api_check_key(world *w, wits_key handle);
bool api_cell(world *w, wits_agent agent, wits_key handle, cell *found);

/* Reads a key that is set, and has this type. Integers count as numbers. */
bool api_read(world *w, wits_agent agent, wits_key handle, wits_type type, value *out);

/* Takes a packed domain. The second forgets all but the first `keep`. */
bool api_keep_domain(world *w, symbol *bytes);
void api_forget_domains(world *w, uint32_t keep);

/* Gives a reloaded brain the handles of its namesakes, and of their keys. */
void api_follow_reload(world *w, brain *mind, script_ref keep);
void api_find_keys_again(world *w, const known_brain *owner);

void api_forget_handles(world *w);

#endif
