/* What the files of the bindings share: the userdata behind Lua's handles, and helpers. Unless it
 * says otherwise, a function that takes a lua_State may raise. */
#ifndef WITS_BIND_HANDLES_H
#define WITS_BIND_HANDLES_H

#include "bind/bind.h"
#include "bind/named_fields.h"

/* Each userdata begins with one of these, which is quicker to check than a metatable. */
typedef enum {
    TAG_ACT = 0x57697401,
    TAG_AGENT,
    TAG_BOARD,
    TAG_BRAIN,
    TAG_JOB,
    TAG_MAP,
    TAG_MOVER,
    TAG_PROGRAM,
    TAG_QTABLE,
    TAG_SQUAD,
    TAG_VEC,
    TAG_WORLD
} handle_tag;

/* Its user value is its world's handle. */
typedef struct {
    handle_tag tag;
    unsigned lane;
    block *home; /* NULL once it has despawned */
    wits_agent agent;
} agent_handle;

typedef struct {
    handle_tag tag;
    wits_vec vec;
} vec_handle;

typedef struct {
    handle_tag tag;
    qtable table;
} qtable_handle;

/* A brain, or an act that was compiled at run time. */
typedef struct {
    handle_tag tag;
    program *program; /* held; NULL once collected */
} program_handle;

/* The user values of a program_handle. The runtime's table of constants is weak, so that KEPT is
 * what keeps them. The caches have what was compiled for this program's scopes and host acts. */
enum { PROGRAM_KEPT = 1, PROGRAM_CACHE, PROGRAM_TEXT_CACHE, PROGRAM_ROOT };

typedef struct {
    lua_State *thread;
    script_ref ref;
} spare_thread;

enum { SPARE_THREAD_LIMIT = 64 };

/* A world's handle, and its `binding`. Scripts run on `runner`, and what may run at any time on
 * `aide`. Nothing runs on `shelf`, so its stack is always in reach. */
typedef struct {
    handle_tag tag;
    world *world; /* NULL once freed */
    lua_State *runner, *aide, *shelf;
    uint64_t allowance; /* the instructions that a call may be charged */
    uint64_t limit;     /* the world's `instructions` at which the running script is stopped */
    int hook_step;      /* 0: there is no budget */
    int call_hooks;     /* what a profile adds to the hooks' mask */
    unsigned refills;
    bool traced;            /* the world's `traceback` is about the error at hand */
    script_status ending;   /* of the coroutine that has just returned */
    unsigned depth;         /* of worlds that run inside other worlds' scripts */
    wait_cause saved_wait;  /* of the coroutine that is being rewound */
    script_ref rewinds;     /* their log, if it is wanted */
    uint64_t before_rewind; /* for that log: how the world stood */
    script_ref succession;  /* see reload.c */
    script_ref on_error;
    bool telling; /* on_error is running */
    error_report reporting;
    void (*collect)(world *w, lua_State *L, bool urgent);
    bool (*take_reports)(world *w);
    void (*reloaded)(world *w, brain *mind, script_ref keep);
    script_ops profiled_ops;
    uint32_t spare_count;
    spare_thread spares[SPARE_THREAD_LIMIT];
} world_handle;

/* The stack of `shelf`. That of `runner` begins alike, and goes on with the words of the reasons.
 */
enum { AT_ANCHORS = 1, AT_CONSTANTS, AT_WORLD, AT_HANDLER, AT_REASONS };

static inline world_handle *handle_of(const world *w)
{
    return w->binding;
}

/* NULL if the value is something else. */
static inline void *to_handle(lua_State *L, int index, handle_tag tag, size_t size)
{
    handle_tag *found = lua_touserdata(L, index);
    return found && lua_rawlen(L, index) == size && *found == tag ? found : NULL;
}

#define TO_HANDLE(L, index, tag, type) ((type *)to_handle(L, index, tag, sizeof(type)))

/* ---- library.c: what belongs to the Lua state ---- */

/* What the Lua half has handed over, and the state's tables. */
typedef enum {
    SHARED_CONSTANTS = 1,
    SHARED_CHECK,
    SHARED_BIND,
    SHARED_QTABLES,
    SHARED_COVERED,
    SHARED_COUNT = SHARED_COVERED
} shared_item;

/* Neither raises. */
runtime *runtime_of(lua_State *L);
void push_shared(lua_State *L, shared_item item);

void set_shared(lua_State *L, shared_item item);

/* Pushes a zeroed userdata with its tag and its metatable. */
void *push_handle(lua_State *L, handle_tag tag, size_t size, int user_values);

/* Makes the metatable of a tag, and leaves it on the stack. */
void define_handle(lua_State *L, handle_tag tag, const luaL_Reg *metamethods);

/* "agent", "act" and so on, or else Lua's name for the type. */
const char *type_at(lua_State *L, int index);

void push_weak_table(lua_State *L, const char *mode);

/* ---- arguments.c: errors, and what a method is given ---- */

/* Pushes the "file:line" of the nearest caller that is not part of the library. */
void push_where(lua_State *L);
void push_where_in(lua_State *L, lua_State *thread);

/* With that place in front. The format is lua_pushfstring's. */
_Noreturn void raise_error(lua_State *L, const char *format, ...);
_Noreturn void raise_fault(lua_State *L, const fault *from);
_Noreturn void raise_no_memory(lua_State *L);

/* As luaL_checkstack, which would call a lack of memory a stack overflow. */
void need_stack(lua_State *L, int slots);
_Noreturn void raise_wrong_type(lua_State *L, int index, const char *what, const char *wanted);

/* Raises the world's fault unless `done`. Returns 0, for a method with no results. */
static inline int check_done(lua_State *L, world *w, bool done)
{
    if (!done)
        raise_fault(L, &w->fault);
    return 0;
}

/* The living agent, or the world, that a method is called on. */
seat self_agent(lua_State *L);
world *self_world(lua_State *L);
_Noreturn void raise_wrong_self(lua_State *L, const char *wanted);
_Noreturn void raise_despawned(lua_State *L, const agent_handle *gone);

/* `what` names the argument in the error. None of them converts between strings and numbers. */
const char *check_string(lua_State *L, int index, const char *what);
double check_number(lua_State *L, int index, const char *what);
double check_seconds(lua_State *L, int index, const char *what);

/* Whether this is what `require` returns after a module: where it found it. A call that ends in
 * `require "name"` is given that too, and passes over it. */
bool is_origin(lua_State *L, int index);

/* ---- values.c ---- */

static inline void push_number(lua_State *L, double number)
{
    int64_t whole;
    if (number_to_integer(number, &whole))
        lua_pushinteger(L, whole);
    else
        lua_pushnumber(L, number);
}

void push_value(lua_State *L, world *w, const value *of);
void push_symbol(lua_State *L, const symbol *of);

/* Frees the text even if it raises, as it does unless the text is `whole`. */
void push_and_free(lua_State *L, text *written, bool whole);

/* Reads what needs no memory: a string or a table gets only its type. False if no value can stand
 * for it. Does not raise. */
bool peek_value(lua_State *L, int index, value *out);

bool is_foreign_agent(lua_State *L, const world *w, int index);
/* The caller holds the results. `what` names the value in the error. */
value check_value(lua_State *L, world *w, int index, const char *what);
symbol *make_symbol(lua_State *L, world *w, int index);

/* Holds nothing; NULL if there is none. */
symbol *find_symbol(lua_State *L, const world *w, int index);

/* ---- tables.c ---- */

/* Pushes the table behind a ref, and makes both if that is 0. */
void push_anchored(lua_State *L, world *w, script_ref *ref);

void push_deep_copy(lua_State *L, int index);
script_ref copy_constant(world *w, script_constant table);
bool list_item(world *w, script_ref list, uint32_t index, value *out, uint32_t *length);
uint64_t hash_table(world *w, script_ref table);
uint64_t hash_value_at(lua_State *L, world *w, int index); /* only a table needs the world */

/* ---- vec.c ---- */

void define_vec(lua_State *L);
void push_vec(lua_State *L, wits_vec vec);
int new_vec(lua_State *L);

/* ---- qtables.c ---- */

/* Adds its part to the module "wits.native", which is on top. */
void open_qtables(lua_State *L);
qtable *check_qtable(lua_State *L, int index);

/* ---- native.c ---- */

int open_native(lua_State *L);

/* ---- kinds.c ---- */

/* NULL if there is none. */
const act_kind *act_kind_named(const char *name);

/* ---- compile.c and programs.c: descriptions, and what they compile to ---- */

void define_programs(lua_State *L);
/* As the state closes. Lua passes over a finalizer that it has no memory to call. */
void abandon_programs(runtime *shared);
int new_brain(lua_State *L);
int expression_holds(lua_State *L);

/* Pushes the spec of an act; false, with nothing pushed, if the value is no act. */
bool push_spec(lua_State *L, int index);

/* Compiles the act at `index` as the root of the program whose handle is at `owner`. */
void compile_root(lua_State *L, int owner, int index, const scope *keys);

/* Declares the wits.KeySpec list at `index`. */
void compile_keys(lua_State *L, int owner, int index, scope *into);

/* The type that the field "type" of a wits.KeySpec names. */
wits_type key_spec_type(lua_State *L, int index);

/* Pops a value, which the program then keeps. */
script_constant keep_constant(lua_State *L, int owner);
symbol *keep_symbol(lua_State *L, program *p, int index);

void push_program_handle(lua_State *L, const program *of);

/* Pushes the cache for one place in a program. An act or a function keeps its entry for as long as
 * it lives. A string never dies, so its entry lasts while it is in use. */
void push_cache(lua_State *L, const program *of, const void *place, bool for_strings);

/* That the value is an act, or a string that stands for one. */
void check_child(lua_State *L, int index, const char *what);

/* Pushes the handle of the program for the act or the condition at `index`, compiled once for
 * these keys. */
program *push_compiled(lua_State *L, const scope *keys, int index);
program *compile_stand_in(world *w, const script_call *call, script_ref stand_in, script_ref *keep);
program *compile_chosen(world *w, const script_call *call, script_ref *keep);

/* ---- fields.c: keys as fields ---- */

/* Makes the brain's `names`, once its keys are declared. */
void index_brain(lua_State *L, int owner, brain *mind);

/* A scope has declared the name at `index`, so it no longer means one thing throughout. */
void index_hide(lua_State *L, int index, const brain *mind);

int agent_index(lua_State *L);
int agent_newindex(lua_State *L);
/* For squads too. */
int world_index(lua_State *L);
int world_newindex(lua_State *L);

/* ---- The methods, by the file that has them ---- */

extern const luaL_Reg key_methods[], agent_methods[], coroutine_methods[], world_methods[];

void define_agent(lua_State *L);
void define_world(lua_State *L);
int new_world(lua_State *L);
/* Declares the `keys` of the table at `spec`. */
void add_board_keys(lua_State *L, world *w, board *to, int spec);
int close_world(lua_State *L);
int world_provide(lua_State *L);
bool test_function(world *w, script_ref function, value_list args, bool *truth);
int world_emitted(lua_State *L);
int provide_rest(lua_State *L);
int agent_age(lua_State *L);
int agent_inspect(lua_State *L);
int world_trace(lua_State *L);
int world_overlay(lua_State *L);
int world_plan_stats(lua_State *L);
int plan_directly(lua_State *L);
int list_coverage(lua_State *L);
int take_rewinds(lua_State *L);
void push_game(lua_State *L);

/* ---- assign.c ---- */

int assign_rows(lua_State *L);

/* ---- describe.c ---- */

void describe_value(world *w, const value *of, struct pen *p);
void describe_arguments(world *w, script_args args, struct pen *p);

/* ---- holdings.c ---- */

int list_holdings(lua_State *L);

/* ---- movingai.c ---- */

int path_lengths(lua_State *L);

/* ---- pddl.c ---- */

int run_pddl(lua_State *L);

/* ---- reports.c ---- */

/* The agent's handle, even if it has despawned; nil if it never had one. */
void push_past_agent(lua_State *L, world *w, wits_agent agent, script_ref handle);

/* Sets kind, name, where and path in the table on top. `f` may be NULL. */
void set_act_fields(lua_State *L, const node *n, const frame *f);

/* Around a method that may run the world's scripts. The second hands over their errors. */
void before_scripts(lua_State *L, world *w);
void after_scripts(lua_State *L, world *w);
/* Calls `method` with the arguments at hand, for one result. Whatever allocates may run a script's
 * finalizer; here its despawns and swaps wait for the method to end, as they would for a turn. */
int call_undisturbed(lua_State *L, world *w, lua_CFunction method);

#endif
