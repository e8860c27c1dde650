#include "persist/tape.h"

#include "base/hash.h"

#include <inttypes.h>

enum { FORMAT = 1, WORD = 8, FILE_HEAD = 2 * WORD, CHUNK_HEAD = 2 * WORD, LARGE_CHUNK = 1 << 20 };

static const char magic[WORD + 1] = "WITSTAPE";

#define ENTRY_FORM(name, role, functions, head, row) {role, functions, head, row},
const entry_form entry_forms[ENTRY_KIND_COUNT] = {EACH_ENTRY_KIND(ENTRY_FORM)};

/* ---- Fields ---- */

void tape_text(archive *a, span *bytes)
{
    if (!a->loading) {
        tape_write_text(a, *bytes);
        return;
    }
    uint64_t size = 0;
    archive_total(a, &size);
    *bytes = (span){0};
    if (size && archive_check(a, size <= archive_left(a) && !a->at[size - 1], "a text")) {
        *bytes = (span){(const char *)a->at, (size_t)size - 1};
        a->at += size;
    }
}

void tape_value(archive *a, wits_value *of)
{
    uint32_t type = a->loading ? 0 : of->type;
    archive_count(a, &type);
    if (a->loading)
        *of = (wits_value){(wits_type)type};
    switch (type) {
    case WITS_BOOLEAN:
        archive_flag(a, &of->as.boolean);
        break;
    case WITS_NUMBER:
        archive_number(a, &of->as.number);
        break;
    case WITS_INTEGER:
    case WITS_TABLE:
    case WITS_PATH:
        archive_integer(a, &of->as.integer);
        break;
    case WITS_VEC:
        archive_vec(a, &of->as.vec);
        break;
    case WITS_AGENT:
        archive_agent(a, &of->as.agent);
        break;
    case WITS_STRING: {
        span string = span_of(of->as.string);
        tape_text(a, &string);
        of->as.string = string.bytes;
        break;
    }
    default:
        break;
    }
}

static void pass_field(archive *a, char letter, tape_field *of)
{
    switch (letter) {
    case 'u':
        archive_total(a, &of->u);
        break;
    case 'a':
        archive_agent(a, &of->a);
        break;
    case 'n':
        archive_number(a, &of->n);
        break;
    case 'p':
        archive_vec(a, &of->p);
        break;
    case 's':
        tape_text(a, &of->s);
        break;
    default:
        tape_value(a, &of->v);
    }
}

/* ---- Writing ---- */

static void put_fields(archive *a, const char *signature, const tape_field *fields)
{
    for (; *signature; signature++) {
        tape_field copy = *fields++;
        pass_field(a, *signature, &copy);
    }
}

static void put_word(archive *a, uint64_t word)
{
    archive_word(a, &word);
}

/* Leaves room for the next chunk's head. */
static void hand_over(tape_writer *to)
{
    archive *a = &to->out;
    if (!a->failed && !to->write(to->user, (const char *)a->bytes, (size_t)(a->at - a->bytes)))
        archive_fail(a, WITS_ERROR_STATE, "the recording could not be written");
    a->at = a->bytes;
    put_word(a, 0);
    put_word(a, 0);
}

void tape_begin(tape_writer *to, world *w, wits_write_fn *write, void *user)
{
    *to = (tape_writer){{w}, write, user, FORMAT};
    archive_bytes(&to->out, (void *)magic, WORD);
    put_word(&to->out, FORMAT);
    hand_over(to);
}

void tape_flush(tape_writer *to)
{
    archive *a = &to->out;
    if (a->failed)
        return;
    size_t size = (size_t)(a->at - a->bytes) - CHUNK_HEAD;
    a->at = a->bytes;
    put_word(a, size);
    put_word(a, hash_word(to->chain, size));
    to->chain = hash_bytes(to->chain, (const char *)a->at, size);
    a->at += size;
    put_word(a, to->chain);
    hand_over(to);
}

void tape_put(tape_writer *to, entry_kind kind, const tape_field *head, size_t rows)
{
    archive *a = &to->out;
    if (a->at - a->bytes > LARGE_CHUNK)
        tape_flush(to);
    to->last = kind;
    archive_below(a, kind, ENTRY_KIND_COUNT);
    put_fields(a, entry_forms[kind].head, head);
    if (*entry_forms[kind].row)
        archive_total(a, &(uint64_t){rows});
}

void tape_put_row(tape_writer *to, const tape_field *row)
{
    put_fields(&to->out, entry_forms[to->last].row, row);
}

/* ---- Reading ---- */

static void take_fields(archive *a, const char *signature, tape_field *fields)
{
    for (; *signature; signature++) {
        memset(fields, 0, sizeof *fields);
        pass_field(a, *signature, fields++);
    }
}

static uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word = 0;
    for (unsigned i = 0; i < WORD; i++)
        word |= (uint64_t)bytes[i] << i * 8;
    return word;
}

/* `a->end` is where a chunk's checksum is, or where the file's format is, which is as long. */
static void read_next(tape *from)
{
    archive *a = &from->in;
    entry *next = &from->next;
    while (a->at == a->end && a->end + WORD < from->end) {
        a->at = a->end + WORD + CHUNK_HEAD;
        a->end = a->at + word_at(a->end + WORD);
    }
    *next = (entry){ENTRY_KIND_COUNT};
    if (a->at == a->end)
        return;
    next->kind = (entry_kind)archive_below(a, 0, ENTRY_KIND_COUNT);
    const entry_form *form = &entry_forms[next->kind];
    take_fields(a, form->head, next->head);
    next->row_count = *form->row ? archive_length(a, 0, strlen(form->row)) : 0;
    next->rows = a->at;
    tape_field row[FIELD_LIMIT];
    for (uint32_t i = 0; i < next->row_count; i++)
        take_fields(a, form->row, row);
}

entry tape_take(tape *from)
{
    entry taken = from->next;
    read_next(from);
    return taken;
}

void tape_row(tape *from, entry *of, tape_field *row)
{
    archive *a = &from->in;
    uint8_t *at = a->at, *end = a->end;
    a->at = of->rows;
    a->end = from->end;
    take_fields(a, entry_forms[of->kind].row, row);
    of->rows = a->at;
    a->at = at;
    a->end = end;
}

static bool check_head(span file, fault *problem)
{
    if (!file.size || memcmp(file.bytes, magic, file.size < WORD ? file.size : WORD) != 0)
        return fault_set(problem, WITS_ERROR_LOAD, "this is not a Wits recording");
    uint64_t format = file.size < FILE_HEAD ? FORMAT : word_at((const uint8_t *)file.bytes + WORD);
    if (format > FORMAT)
        return fault_set(problem, WITS_ERROR_LOAD,
                         "the recording is in format %" PRIu64
                         ", from a newer version; Wits " WITS_VERSION " reads format %d",
                         format, FORMAT);
    return format || fault_set(problem, WITS_ERROR_LOAD, "the recording is damaged in its head");
}

/* Finds how many bytes are in whole chunks. A chunk's size has a check of its own, so that damage
 * to it does not pass for a cut. */
static bool check_chunks(span file, size_t *whole, fault *problem)
{
    uint64_t chain = FORMAT;
    for (*whole = FILE_HEAD; *whole + CHUNK_HEAD + WORD <= file.size;) {
        const uint8_t *chunk = (const uint8_t *)file.bytes + *whole;
        uint64_t size = word_at(chunk);
        bool sound = word_at(chunk + WORD) == hash_word(chain, size);
        if (sound && size > file.size - *whole - CHUNK_HEAD - WORD)
            break;
        chain = sound ? hash_bytes(chain, (const char *)chunk + CHUNK_HEAD, (size_t)size) : 0;
        if (!sound || chain != word_at(chunk + CHUNK_HEAD + size))
            return fault_set(problem, WITS_ERROR_LOAD,
                             "the recording is damaged: the chunk at byte %zu fails its checksum",
                             *whole);
        *whole += CHUNK_HEAD + (size_t)size + WORD;
    }
    return *whole > FILE_HEAD ||
           fault_set(problem, WITS_ERROR_LOAD, "the recording is cut short before it begins");
}

static void rewind_tape(tape *from, span file)
{
    from->in.at = from->in.end = (uint8_t *)file.bytes + WORD;
    read_next(from);
    from->opening = tape_take(from);
}

bool tape_open(tape *from, span bytes, fault *problem)
{
    size_t whole = 0;
    if (!check_head(bytes, problem) || !check_chunks(bytes, &whole, problem))
        return false;
    *from = (tape){{.loading = true}, (uint8_t *)bytes.bytes + whole};
    rewind_tape(from, bytes);
    bool sound = from->opening.kind <= ENTRY_SCENE && from->opening.head[0].s.bytes;
    while (sound && !from->in.failed && from->next.kind != ENTRY_KIND_COUNT) {
        entry_kind kind = tape_take(from).kind;
        sound = !from->complete && kind > ENTRY_SCENE;
        from->ticks += kind == ENTRY_TICKED;
        from->complete = kind == ENTRY_END;
    }
    if (!sound || from->in.failed || (from->complete && whole < bytes.size))
        return fault_set(problem, WITS_ERROR_LOAD,
                         "the recording is damaged: what follows tick %" PRIu64 " makes no sense",
                         from->ticks);
    rewind_tape(from, bytes);
    return true;
}
