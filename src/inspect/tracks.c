#include "inspect/tracks.h"

#include "base/bytes.h"

#include <inttypes.h>
#include <math.h>

/* A first record counts its ticks from 0, and its numbers from nothing. */
typedef enum { RECORD_NUMBERS, RECORD_SHAPE, RECORD_UNSET, RECORD_FIRST } record_mode;

/* The low two bits of a number's code. The rest are, in turn: nothing; how many representable
 * doubles it lies from where its last step would lead; a whole step, as digits * 8 + zeros;
 * nothing, and its eight bytes follow. */
typedef enum { CODE_SAME, CODE_NEAR, CODE_WHOLE, CODE_RAW } number_code;

enum { LONGEST_CODE = 9, WORTH_SQUEEZING = 128 };

void encoder_begin(encoder *e, memory mem, const film_def *def)
{
    *e = (encoder){mem, *def};
    e->index.mem = e->shape.mem = e->piece.mem = e->squeezed.mem = &e->mem;
}

void encoder_free(encoder *e)
{
    text *texts[] = {&e->index, &e->shape, &e->piece, &e->squeezed};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
    map_free(&e->mem, &e->texts);
    map_free(&e->mem, &e->literals);
    array_free(&e->mem, &e->numbers);
}

/* ---- The index ---- */

uint32_t numbered(const map *table, uint64_t hash)
{
    return (uint32_t)(uintptr_t)map_get(table, hash ? hash : 1);
}

void number_as(encoder *e, map *table, uint64_t hash, uint32_t number)
{
    void *item = (void *)(uintptr_t)number; /* NOLINT(performance-no-int-to-ptr) */
    encoder_check(e, map_put(&e->mem, table, hash ? hash : 1, item));
}

/* Texts are told apart by 64 bits of hash alone, so that the film need not keep them. */
static uint32_t shape_position(encoder *e, const text *shape, uint64_t hash)
{
    if (!numbered(&e->texts, hash)) {
        text_add(&e->index, "=");
        text_add_bytes(&e->index, text_string(shape), shape->length);
        text_add(&e->index, "\n");
        number_as(e, &e->texts, hash, ++e->text_count);
    }
    return numbered(&e->texts, hash) - 1;
}

static uint32_t name_position(encoder *e, uint64_t hash, const char *bytes, size_t length)
{
    uint32_t known = numbered(&e->texts, hash);
    if (!known) {
        text_add(&e->index, "=");
        pen_bytes(&(pen){&e->index}, bytes, length);
        text_add(&e->index, "\n");
        number_as(e, &e->texts, hash, known = ++e->text_count);
    }
    return known - 1;
}

uint32_t encoder_name(encoder *e, const symbol *name)
{
    return name_position(e, name->hash, name->bytes, name->length);
}

uint32_t encoder_literal(encoder *e, const char *literal)
{
    uint32_t known = numbered(&e->literals, map_address(literal));
    if (!known) {
        size_t length = strlen(literal);
        known = name_position(e, symbol_hash(literal, length), literal, length) + 1;
        number_as(e, &e->literals, map_address(literal), known);
    }
    return known - 1;
}

pen index_begin(encoder *e, const char *what)
{
    pen line = {&e->index};
    pen_open(&line, '[');
    pen_string(&line, what);
    pen_number(&line, (double)e->tick);
    return line;
}

void index_end(pen *line)
{
    text_add(line->out, "]\n");
}

/* ---- Records ---- */

static void add_varint(text *out, uint64_t number)
{
    uint8_t bytes[LONGEST_VARINT];
    text_add_bytes(out, (char *)bytes, (size_t)(put_varint(bytes, number) - bytes));
}

/* Every code is below 2^53, so that JavaScript's numbers can hold it. */
static uint64_t code_for(const trend *so_far, double number)
{
    if (number == so_far->last)
        return CODE_SAME;
    if (fabs(number) < 0x1p51 && fabs(so_far->last) < 0x1p51 && (double)(int64_t)number == number) {
        int64_t digits = (int64_t)number - (int64_t)so_far->last;
        unsigned zeros = 0;
        for (; zeros < 7 && digits % 10 == 0; zeros++)
            digits /= 10;
        if (zigzag(digits) < (uint64_t)1 << 48)
            return (zigzag(digits) * 8 + zeros) << 2 | CODE_WHOLE;
    }
    uint64_t off =
        zigzag((int64_t)(number_bits(number) - number_bits(so_far->last + so_far->step)));
    return off < (uint64_t)1 << 32 ? off << 2 | CODE_NEAR : CODE_RAW;
}

static uint8_t *put_number(uint8_t *at, trend *so_far, double number)
{
    uint64_t code = code_for(so_far, number);
    at = put_varint(at, code);
    if (code == CODE_RAW)
        at = put_eight(at, number_bits(number));
    *so_far = (trend){number, number - so_far->last};
    return at;
}

/* `follows` is a shape's position or an event, for the modes that have one. */
static void add_record(encoder *e, track *t, channel_log *c, record_mode mode, uint64_t follows,
                       const number_list *numbers)
{
    uint8_t bytes[256], *at = bytes;
    size_t before = c->records.length;
    mode = c->begun ? mode : RECORD_FIRST;
    at = put_varint(at, (e->tick - c->tick) * 4 + mode);
    if (mode == RECORD_SHAPE || mode == RECORD_FIRST)
        at = put_varint(at, follows);
    for (uint32_t i = 0; numbers && i < numbers->count; i++) {
        if (at + LONGEST_CODE > bytes + sizeof bytes) {
            text_add_bytes(&c->records, (char *)bytes, (size_t)(at - bytes));
            at = bytes;
        }
        at = put_number(at, &c->trends.items[i], numbers->items[i]);
    }
    text_add_bytes(&c->records, (char *)bytes, (size_t)(at - bytes));
    encoder_check(e, !c->records.cut);
    t->pending += c->records.length - before;
    c->tick = e->tick;
    c->begun = true;
}

/* ---- Channels ---- */

pen *encoder_pen(encoder *e)
{
    e->shape.length = e->numbers.count = 0;
    e->pen = (pen){&e->shape, &e->numbers};
    return &e->pen;
}

static uint64_t channel_key(uint32_t name, uint64_t number, uint32_t part)
{
    return hash_word((uint64_t)name << 32 | part, number) | 1;
}

static uint32_t find_channel(encoder *e, track *t, uint32_t name, uint64_t number, uint32_t part)
{
    uint64_t hash = channel_key(name, number, part);
    uint32_t found = numbered(&t->by_key, hash);
    if (found)
        return found;
    channel_log *log =
        array_reserve(&e->mem, &t->channels, 1) ? memory_alloc(&e->mem, sizeof *log) : NULL;
    if (!encoder_check(e, log))
        return 0;
    log->records.mem = &e->mem;
    t->channels.items[t->channels.count++] = (channel){name, part, number, .log = log};
    number_as(e, &t->by_key, hash, t->channels.count);
    return t->channels.count;
}

/* One shot asks for much the same channels as the last, in the same order. */
channel *track_channel(encoder *e, track *t, uint32_t name, uint64_t number, uint32_t part)
{
    channel *guess =
        t->channels.count ? &t->channels.items[t->channels.items[t->latest].then] : NULL;
    if (!guess || guess->name != name || guess->number != number || guess->part != part) {
        uint32_t found = find_channel(e, t, name, number, part);
        if (!found)
            return NULL;
        t->channels.items[t->latest].then = found - 1;
    }
    t->latest = t->channels.items[t->latest].then;
    return &t->channels.items[t->latest];
}

static void note_set(const encoder *e, track *t, channel *c)
{
    t->set += c->shot != e->shot || !c->holds;
    t->holding += !c->holds;
    c->shot = e->shot;
    c->holds = true;
}

bool channel_same(encoder *e, track *t, channel *c, uint64_t stamp)
{
    if (!c)
        return true;
    bool same = c->holds && c->stamped && c->stamp == stamp;
    if (same)
        note_set(e, t, c);
    c->stamp = stamp;
    c->stamped = true;
    return same;
}

static bool make_trends(encoder *e, channel_log *c, uint32_t count)
{
    if (count > c->trends.count && !array_reserve(&e->mem, &c->trends, count - c->trends.count))
        return false;
    while (c->trends.count < count)
        c->trends.items[c->trends.count++] = (trend){0};
    return true;
}

void channel_set(encoder *e, track *t, channel *c)
{
    if (!e->shape.length)
        pen_null(&e->pen);
    if (!c || !encoder_check(e, !e->shape.cut))
        return;
    uint64_t shape = stamp_all(1, e->shape.bytes, e->shape.length);
    uint64_t print = stamp_all(shape, e->numbers.items, e->numbers.count * sizeof(double));
    if (!c->holds || print != c->print) {
        if (!encoder_check(e, make_trends(e, c->log, e->numbers.count)))
            return;
        if (c->holds && shape == c->log->shape)
            add_record(e, t, c->log, RECORD_NUMBERS, 0, &e->numbers);
        else
            add_record(e, t, c->log, RECORD_SHAPE, shape_position(e, &e->shape, shape),
                       &e->numbers);
        c->log->shape = shape;
        c->print = print;
    }
    note_set(e, t, c);
}

void channel_unset(encoder *e, track *t, channel *c)
{
    if (!c || !c->holds)
        return;
    add_record(e, t, c->log, RECORD_UNSET, 0, NULL);
    t->holding--;
    t->set -= c->shot == e->shot;
    c->holds = false;
}

void channel_add_event(encoder *e, track *t, channel *c, uint64_t happening)
{
    if (c)
        add_record(e, t, c->log, RECORD_SHAPE, happening, NULL);
}

void track_sweep(encoder *e, track *t)
{
    for (uint32_t i = t->channels.count; t->holding > t->set && i-- > 0;)
        if (t->channels.items[i].shot != e->shot)
            channel_unset(e, t, &t->channels.items[i]);
    t->set = 0;
}

static void log_free(encoder *e, channel_log *gone)
{
    text_free(&gone->records);
    array_free(&e->mem, &gone->trends);
    memory_free(&e->mem, gone, sizeof *gone);
}

void track_free(encoder *e, track *t)
{
    for (uint32_t i = 0; i < t->channels.count; i++)
        log_free(e, t->channels.items[i].log);
    array_free(&e->mem, &t->channels);
    map_free(&e->mem, &t->by_key);
    *t = (track){t->number};
}

/* ---- Packing ---- */

static void add_base64(text *out, const text *of)
{
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    const unsigned char *bytes = (const unsigned char *)of->bytes;
    char row[1024];
    size_t filled = 0;
    for (size_t at = 0; at < of->length; at += 3) {
        size_t left = of->length - at;
        uint32_t group = (uint32_t)bytes[at] << 16 | (uint32_t)(left > 1 ? bytes[at + 1] : 0) << 8 |
                         (left > 2 ? bytes[at + 2] : 0);
        for (size_t i = 0; i < 4; i++)
            row[filled++] = digits[i > left ? 64 : group >> (18 - 6 * i) & 63];
        if (filled == sizeof row || left <= 3) {
            text_add_bytes(out, row, filled);
            filled = 0;
        }
    }
}

static void add_line(encoder *e, uint64_t number, text *piece, text *out)
{
    if (encoder_check(e, !piece->cut) && piece->length && !e->failed) {
        text_clear(&e->squeezed);
        bool squeezed = e->def.squeeze && piece->length >= WORTH_SQUEEZING &&
                        e->def.squeeze(e->def.user, piece->bytes, piece->length, &e->squeezed) &&
                        !e->squeezed.cut;
        text_format(out, "%" PRIu64 " %c ", number, squeezed ? 'z' : 'r');
        add_base64(out, squeezed ? &e->squeezed : piece);
        text_add(out, "\n");
        encoder_check(e, !out->cut);
    }
    text_clear(piece);
}

void index_pack(encoder *e, text *out)
{
    add_line(e, TRACK_INDEX, &e->index, out);
}

/* Channels that hold nothing are let go, so a long film has no more of them than a short one. */
void track_pack(encoder *e, track *t, text *out)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < t->channels.count; i++) {
        channel c = t->channels.items[i];
        text *records = &c.log->records;
        const uint64_t head[] = {c.name, c.number, c.part, records->length};
        for (size_t j = 0; records->length && j < COUNT_OF(head); j++)
            add_varint(&e->piece, head[j]);
        text_add_bytes(&e->piece, text_string(records), records->length);
        text_clear(records);
        if (!c.holds) {
            map_remove(&t->by_key, channel_key(c.name, c.number, c.part));
            log_free(e, c.log);
            continue;
        }
        if (kept != i)
            number_as(e, &t->by_key, channel_key(c.name, c.number, c.part), kept + 1);
        c.then = kept + 1;
        t->channels.items[kept++] = c;
    }
    if (kept)
        t->channels.items[kept - 1].then = 0;
    t->channels.count = kept;
    t->latest = 0;
    t->pending = 0;
    add_line(e, t->number, &e->piece, out);
}
