#include "fuzz.h"

#include "base/file.h"

#include <stdio.h>

const target *find_target(const char *name)
{
    static const target *const targets[] = {&expressions_target, &saves_target, &recordings_target,
                                            &qtables_target,     &pddl_target,  &maps_target,
                                            &calls_target};
    for (size_t i = 0; name && i < COUNT(targets); i++)
        if (strcmp(targets[i]->name, name) == 0)
            return targets[i];
    (void)fprintf(stderr, "there is no fuzz target \"%s\"\n", name ? name : "");
    exit(2);
}

void run_target(const target *chosen, const void *bytes, size_t size)
{
    char *own = copy_bytes(bytes, size);
    chosen->run(own, size);
    free(own);
}

void report_finding(const char *file, int line, const char *promise, const char *detail)
{
    (void)fprintf(stderr, "%s:%d: broken promise: %s\n%s\n", file, line, promise,
                  detail ? detail : "");
}

void look_at(const char *string)
{
    volatile size_t length = string ? strlen(string) : 0;
    (void)length;
}

void look_at_value(const wits_value *given)
{
    REQUIRE(given->type <= WITS_PATH);
    look_at(given->type == WITS_STRING ? given->as.string : NULL);
}

void look_at_path(const wits_path *given)
{
    look_at(given->why);
    for (size_t i = 0; i < given->step_count; i++)
        REQUIRE(given->steps[i].move <= WITS_MOVE_FLY);
}

void look_at_loss(const wits_loss *given)
{
    look_at(given->path);
    look_at(given->key);
    look_at(given->cause);
    look_at_value(&given->value);
}

/* ---- Bytes ---- */

char *copy_bytes(const void *bytes, size_t size)
{
    char *copy = malloc(size ? size : 1);
    REQUIRE(copy);
    return size ? memcpy(copy, bytes, size) : copy;
}

void split_files(const char *bytes, size_t size, source_file files[2])
{
    const char *cut = memchr(bytes, '\f', size);
    size_t first = cut ? (size_t)(cut - bytes) : size, second = cut ? size - first - 1 : size;
    files[0] = (source_file){"first", copy_bytes(bytes, first), first};
    files[1] = (source_file){"second", copy_bytes(bytes + size - second, second), second};
}

void free_files(source_file files[2])
{
    free((void *)files[0].bytes);
    free((void *)files[1].bytes);
}

void require_placed(const fault *why)
{
    const char *line = strchr(why->message, ':');
    REQUIRE_THAT(why->status == WITS_ERROR_LOAD && line && scan_is_digit(line[1]), why->message);
}

uint64_t word_at(const char *bytes)
{
    uint64_t word = 0;
    for (unsigned i = 0; i < 8; i++)
        word |= (uint64_t)(uint8_t)bytes[i] << i * 8;
    return word;
}

void put_word(char *bytes, uint64_t word)
{
    for (unsigned i = 0; i < 8; i++)
        bytes[i] = (char)(word >> i * 8);
}

void write_seed(const char *folder, unsigned number, const void *bytes, size_t size)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/seed-%u", folder, number);
    FILE *file = fopen(path, "wb");
    REQUIRE_THAT(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, path);
}

/* ---- A host ---- */

void *tally_allocate(void *user, void *piece, size_t old_size, size_t new_size)
{
    tally *from = user;
    if (new_size > old_size && from->requests++ - from->fail_at < from->fail_for) {
        from->failures++;
        return NULL;
    }
    from->bytes += new_size - old_size;
    REQUIRE(new_size <= MEMORY_CEILING && from->bytes <= MEMORY_CEILING);
    if (new_size)
        return realloc(piece, new_size);
    free(piece);
    return NULL;
}

static bool read_script(void *user, const char *path, const char **bytes, size_t *size)
{
    static char room[1 << 16];
    char place[256];
    (void)snprintf(place, sizeof place, "tests/fuzz/scripts/%s", path);
    text contents = text_in(room, sizeof room);
    bool found = !strpbrk(path, "/\\") && file_read(&contents, place);
    *bytes = room;
    *size = contents.length;
    return found;
}

static void log_message(void *user, wits_log_level level, const char *message)
{
    look_at(message);
    if (getenv("WITS_FUZZ_LOG"))
        (void)fprintf(stderr, "%s\n", message);
}

wits_world_def limited_def(tally *from)
{
    wits_world_def def = wits_default_world_def();
    def.user = from;
    def.allocate = tally_allocate;
    def.read = read_script;
    def.log = log_message;
    def.memory_limit = MEMORY_LIMIT;
    def.instruction_budget = 1000000;
    def.plan_budget = 2000;
    def.path_budget = 60;
    def.job_budget = 8;
    return def;
}

wits_world *open_world(wits_world_def def, const char *script)
{
    wits_world *w = NULL;
    REQUIRE(wits_world_create(&def, &w) == WITS_OK);
    REQUIRE_OK(w, wits_load_file(w, script));
    return w;
}

void destroy_world(wits_world **w, const tally *from)
{
    wits_world_destroy(*w);
    *w = NULL;
    REQUIRE(from->bytes == 0);
}

uint64_t hash_of(wits_world *w)
{
    uint64_t hash = 0;
    REQUIRE_OK(w, wits_hash(w, &hash));
    return hash;
}

void tick(wits_world *w, double dt)
{
    wits_status status = wits_tick(w, dt);
    REQUIRE_THAT(status == WITS_OK || status == WITS_ERROR_SCRIPT, wits_last_error(w));
}
