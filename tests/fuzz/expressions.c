/* One byte that picks a use, and then an expression. If it compiles, agents run it on each path
 * while their keys change. The worlds' hashes and the agents' why() must agree. */
#include "fuzz.h"

enum { WORLDS = 3, AGENTS = 6, TICKS = 5 };

static tally tallies[WORLDS];
static wits_world *worlds[WORLDS]; /* by their paths */
static unsigned brains_made;

static void rest(void)
{
    for (int i = 0; i < WORLDS; i++)
        destroy_world(&worlds[i], &tallies[i]);
    brains_made = 0;
}

static void open_worlds(void)
{
    for (int i = 0; i < WORLDS; i++) {
        wits_world_def def = limited_def(&tallies[i]);
        def.tick_path = i;
        wits_world *w = worlds[i] = open_world(def, "expressions.lua");
        REQUIRE_OK(w, wits_add_world_key(w, "alarm", WITS_BOOLEAN, NULL, NULL));
        REQUIRE_OK(w, wits_add_world_key(w, "level", WITS_NUMBER, NULL, NULL));
    }
}

static bool compile(wits_world *w, const char *bytes, size_t size)
{
    memory mem = memory_make(NULL, NULL);
    text script = {&mem};
    text_format(&script, "return subject(%d, '", (uint8_t)bytes[0]);
    for (size_t i = 1; i < size; i++)
        text_format(&script, "\\%d", (uint8_t)bytes[i]);
    text_add(&script, "')");
    wits_status status = wits_load_string(w, "subject.lua", text_string(&script));
    text_free(&script);
    REQUIRE_THAT(status == WITS_OK || status == WITS_ERROR_LOAD, wits_last_error(w));
    return status == WITS_OK;
}

static void set(wits_world *w, wits_agent agent, const char *name, wits_value to)
{
    wits_key key = wits_find_key(w, agent ? wits_find_brain(w, "subject") : 0, name);
    REQUIRE_OK(w, wits_set(w, agent, key, &to));
}

static wits_value number(double of)
{
    return (wits_value){WITS_NUMBER, {.number = of}};
}

/* False if the expression names a key that the world lacks. */
static bool populate(wits_world *w, wits_agent *agents, wits_squad *squad)
{
    static const double numbers[AGENTS] = {0, 1, -2.5, 3, 1e308, -0.0};
    for (int i = 0; i < AGENTS; i++) {
        if (wits_spawn(w, wits_find_brain(w, "subject"), &agents[i]) != WITS_OK)
            return false;
        set(w, agents[i], "x", number(numbers[i]));
        if (i % 3)
            set(w, agents[i], "mate", (wits_value){WITS_AGENT, {.agent = agents[i - 1]}});
    }
    set(w, 0, "alarm", (wits_value){WITS_NIL});
    set(w, 0, "level", number(0));
    REQUIRE_OK(w, wits_make_squad(w, NULL, squad));
    REQUIRE_OK(w, wits_join_squad(w, agents[1], *squad));
    REQUIRE_OK(w, wits_join_squad(w, agents[2], *squad));
    return true;
}

/* Few keys change at a time, so an agent that oversleeps is not woken by chance. */
static void disturb(wits_world *w, const wits_agent *agents, int step)
{
    set(w, agents[step], "y", number(step - 2));
    set(w, agents[(step + 1) % AGENTS], "flag", (wits_value){WITS_BOOLEAN, {.boolean = true}});
    set(w, agents[(step + 2) % AGENTS], "seen", number(step));
    set(w, agents[(step + 3) % AGENTS], "goal", (wits_value){WITS_VEC, {.vec = {step, 1}}});
    if (step == 2)
        set(w, 0, "level", number(2));
    if (step == 3)
        wits_leave_squad(w, agents[1]);
    if (step == TICKS - 1)
        wits_despawn(w, agents[0]);
}

static void compare(wits_agent agents[WORLDS][AGENTS], int step)
{
    for (int i = 1; i < WORLDS; i++) {
        const char *difference = NULL;
        if (hash_of(worlds[0]) != hash_of(worlds[i]))
            wits_compare(worlds[0], worlds[i], &difference);
        REQUIRE_THAT(!difference, difference);
        const char *ours = wits_why(worlds[0], agents[0][step + 1]);
        const char *theirs = wits_why(worlds[i], agents[i][step + 1]);
        REQUIRE_THAT(ours && theirs && strcmp(ours, theirs) == 0, ours);
    }
}

static void play(void)
{
    wits_agent agents[WORLDS][AGENTS] = {{0}};
    wits_squad squads[WORLDS] = {0};
    int ready = 0;
    for (int i = 0; i < WORLDS; i++)
        ready += populate(worlds[i], agents[i], &squads[i]);
    REQUIRE(ready == 0 || ready == WORLDS);
    for (int step = 0; ready && step < TICKS; step++) {
        for (int i = 0; i < WORLDS; i++) {
            disturb(worlds[i], agents[i], step);
            tick(worlds[i], 0.75);
        }
        compare(agents, step);
    }
    for (int i = 0; ready && i < WORLDS; i++) {
        for (int each = 0; each < AGENTS; each++)
            wits_despawn(worlds[i], agents[i][each]);
        wits_disband_squad(worlds[i], squads[i]);
    }
}

static void run(char *bytes, size_t size)
{
    if (!worlds[0])
        open_worlds();
    if (!size || !compile(worlds[0], bytes, size))
        return;
    for (int i = 1; i < WORLDS; i++)
        REQUIRE_THAT(compile(worlds[i], bytes, size), wits_last_error(worlds[i]));
    play();
    if (++brains_made == 100) /* a world keeps each brain that it has loaded */
        rest();
}

const target expressions_target = {"expressions", run, rest};
