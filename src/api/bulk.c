/* One key of many agents. A write checks all, then writes all. The quick paths serve the common
 * keys, and leave every other, and every failure, to the general one. */
#include "api/api.h"

#include <math.h>
#include <string.h>

enum { FEWEST_FOR_PREFETCH = 16384, BLOCKS_AHEAD = 4 };

typedef struct {
    world *world;
    const wits_agent *agents;
    size_t count;
    wits_key handle;
    char *values; /* only a read writes to them */
    size_t stride;
    wits_type type; /* a number or a vec */
} bulk;

static size_t value_size(const bulk *job)
{
    return job->type == WITS_VEC ? sizeof(wits_vec) : sizeof(double);
}

static bool check_arguments(const bulk *job)
{
    world *w = job->world;
    if (job->count && (!api_given(w, job->agents, "agents") ||
                       !api_given(w, job->values, job->type == WITS_VEC ? "vecs" : "numbers")))
        return false;
    if (job->stride < value_size(job))
        return fault_set(&w->fault, WITS_ERROR_ARGUMENT,
                         "`stride` is %zu; it is the bytes from one value to the next, %zu or more",
                         job->stride, value_size(job));
    return api_check_key(w, job->handle);
}

static bool blame(const bulk *job, size_t index)
{
    return fault_prefix(&job->world->fault, "agents[%zu]: ", index);
}

/* ---- Any key ---- */

static bool read_any(const bulk *job, size_t from)
{
    for (size_t i = from; i < job->count; i++) {
        value found;
        if (!api_read(job->world, job->agents[i], job->handle, job->type, &found))
            return blame(job, i);
        memcpy(job->values + i * job->stride, &found.as, value_size(job));
    }
    return true;
}

static value value_at(const bulk *job, size_t index)
{
    value given = {job->type};
    memcpy(&given.as, job->values + index * job->stride, value_size(job));
    return given;
}

/* Does all of a write that can fail. An undeclared key is made, unset, which nobody can tell. */
static bool prepare_write(const bulk *job, size_t index)
{
    world *w = job->world;
    cell to;
    if (!api_cell(w, job->agents[index], job->handle, &to))
        return false;
    if (to.key && !key_is_writable(to.key, &w->fault))
        return false;
    const loose_key *loose = to.key ? NULL : loose_add(to.owner, to.name, WITS_NIL);
    if (!to.key && !loose)
        return fault_no_memory(&w->fault);
    value given = value_at(job, index);
    return key_accepts(to.name, loose ? loose->type : to.key->type, &given, &w->fault);
}

static bool write_any(const bulk *job)
{
    world *w = job->world;
    for (size_t i = 0; i < job->count; i++)
        if (!prepare_write(job, i))
            return blame(job, i);
    const key *declared = api_key(w, job->handle)->key;
    if (declared && declared->watcher && !array_reserve(w->mem, &w->post.changes, job->count))
        return fault_no_memory(&w->fault);
    for (size_t i = 0; i < job->count; i++) {
        cell to;
        if (api_cell(w, job->agents[i], job->handle, &to))
            cell_write(&to, value_at(job, i));
    }
    return true;
}

/* ---- Declared keys that nobody watches ---- */

static ALWAYS_INLINE double number_at(const char *values, size_t index, size_t stride)
{
    double number;
    memcpy(&number, values + index * stride, sizeof number);
    return number;
}

/* The 64 numbers from `index` on, side by side. */
static const double *numbers_at(const bulk *job, size_t index, double *room)
{
    if (job->stride == sizeof(double))
        return (const double *)job->values + index;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        room[lane] = number_at(job->values, index + lane, job->stride);
    return room;
}

/* Whether the handles from `index` on, of which the first sits `at`, are those of a full block. */
static ALWAYS_INLINE bool fills_block(const bulk *job, size_t index, seat at)
{
    return at.lane == 0 && job->count - index >= LANE_COUNT && at.block->live == ALL_LANES &&
           memcmp(job->agents + index, at.block->handles, sizeof at.block->handles) == 0;
}

/* Asks for the 64 words that lie at the same place as `words` in a block to come. */
static ALWAYS_INLINE void prefetch_ahead(const bulk *job, seat at, const char *words)
{
    const population *members = at.block->population;
    uint32_t order = at.block->order + BLOCKS_AHEAD;
    if (job->count < FEWEST_FOR_PREFETCH || order >= members->blocks.count)
        return;
    const char *ahead = (const char *)members->blocks.items[order];
    PREFETCH(ahead);
    PREFETCH(ahead + offsetof(block, state));
    ahead += words - (const char *)at.block;
    for (size_t line = 0; line <= LANE_COUNT * sizeof(double); line += CACHE_LINE)
        PREFETCH(ahead + line);
}

/* Returns how many it has read. */
static ALWAYS_INLINE size_t read_quickly(bulk job, known_key known, size_t size)
{
    size_t i = 0;
    while (i < job.count) {
        seat at = seat_of(job.world, job.agents[i]);
        if (UNLIKELY(!at.block || at.block->brain != known.mind))
            break;
        const column *values = (const column *)(at.block->state + known.offset);
        const char *stored = (const char *)column_numbers(values);
        if (job.stride == size && values->present == ALL_LANES && fills_block(&job, i, at)) {
            prefetch_ahead(&job, at, (const char *)at.block->handles);
            prefetch_ahead(&job, at, (const char *)values);
            memcpy(job.values + i * size, stored, LANE_COUNT * size);
            i += LANE_COUNT;
        } else if (values->present & lane_bit(at.lane)) {
            memcpy(job.values + i++ * job.stride, stored + at.lane * size, size);
        } else {
            break;
        }
    }
    return i;
}

/* `*in_blocks` is how many handles from the first on are those of full blocks. */
static bool numbers_fit(bulk job, known_key known, size_t *in_blocks)
{
    double room[LANE_COUNT];
    for (size_t i = 0; i < job.count;) {
        seat at = seat_of(job.world, job.agents[i]);
        if (UNLIKELY(!at.block || at.block->brain != known.mind))
            return false;
        if (fills_block(&job, i, at)) {
            prefetch_ahead(&job, at, (const char *)at.block->handles);
            if (job.world->kernels->has_nan(numbers_at(&job, i, room)))
                return false;
            *in_blocks += *in_blocks == i ? LANE_COUNT : 0;
            i += LANE_COUNT;
        } else if (isnan(number_at(job.values, i++, job.stride))) {
            return false;
        }
    }
    return true;
}

static bool write_numbers_quickly(bulk job, known_key known)
{
    size_t in_blocks = 0;
    if (!numbers_fit(job, known, &in_blocks))
        return false;
    double room[LANE_COUNT];
    for (size_t i = 0; i < job.count;) {
        seat at = seat_of_living(job.world, job.agents[i]);
        column *values = (column *)(at.block->state + known.offset);
        if (i < in_blocks || fills_block(&job, i, at)) {
            prefetch_ahead(&job, at, (const char *)values);
            column_set_numbers(at.block, values, ALL_LANES, numbers_at(&job, i, room));
            i += LANE_COUNT;
        } else {
            column_set_number(at.block, values, at.lane, number_at(job.values, i++, job.stride));
        }
    }
    return true;
}

static bool write_vecs_quickly(bulk job, known_key known)
{
    for (size_t i = 0; i < job.count; i++) {
        seat at = seat_of(job.world, job.agents[i]);
        value given = value_at(&job, i);
        if (UNLIKELY(!at.block || at.block->brain != known.mind || value_has_nan(&given)))
            return false;
    }
    for (size_t i = 0; i < job.count; i++) {
        seat at = seat_of_living(job.world, job.agents[i]);
        column_set_vec(at.block, (column *)(at.block->state + known.offset), at.lane,
                       value_at(&job, i).as.vec);
    }
    return true;
}

/* ---- The agents of the batched callback that is running, whose seats are known ---- */

static ALWAYS_INLINE column *called_column(const world *w, const wits_agent *agents, size_t count,
                                           wits_key handle, const void *numbers, size_t stride)
{
    const wits_call *call = w ? w->host.calling : NULL;
    if (!call || call->agents != agents || call->count != count || !numbers ||
        stride != sizeof(double))
        return NULL;
    const known_key *known = api_key(w, handle);
    block *home = w->host.calling_block;
    return known && known->plain && known->mind == home->brain
               ? (column *)(home->state + known->offset)
               : NULL;
}

static bool read_called(const world *w, const column *values, double *numbers)
{
    if (w->host.calling_set & ~values->present)
        return false;
    EACH_LANE (lane, w->host.calling_set)
        *numbers++ = column_numbers(values)[lane];
    return true;
}

static bool write_called(const world *w, column *values, const double *numbers)
{
    double spread[LANE_COUNT];
    bool has_nan = false;
    EACH_LANE (lane, w->host.calling_set) {
        has_nan |= isnan(*numbers);
        spread[lane] = *numbers++;
    }
    if (!has_nan)
        column_set_numbers(w->host.calling_block, values, w->host.calling_set, spread);
    return !has_nan;
}

static bool stores(const known_key *known, wits_type type)
{
    return known->mind && known->key && known->key->type == type && !key_drifts(known->key);
}

static ALWAYS_INLINE wits_status bulk_read(bulk job)
{
    world *w = job.world;
    if (!w)
        return WITS_ERROR_ARGUMENT;
    if (!check_arguments(&job))
        return api_failure(w);
    const known_key *known = api_key(w, job.handle);
    size_t done = !stores(known, job.type) ? 0
                  : job.type == WITS_VEC   ? read_quickly(job, *known, sizeof(wits_vec))
                                           : read_quickly(job, *known, sizeof(double));
    return api_status(w, read_any(&job, done));
}

static NEVER_INLINE void note_write(bulk job)
{
    world *w = job.world;
    API_NOTE_ROWS(w, job.type == WITS_VEC ? ENTRY_SET_VECS : ENTRY_SET_NUMBERS, job.count,
                  {job.handle - api_of(w)->key_base});
    for (size_t i = 0; i < job.count; i++) {
        tape_field given = {0};
        memcpy(&given, job.values + i * job.stride, value_size(&job));
        API_NOTE_ROW(w, {job.agents[i]}, given);
    }
}

static ALWAYS_INLINE wits_status bulk_write(bulk job)
{
    world *w = job.world;
    if (!w)
        return WITS_ERROR_ARGUMENT;
    if (!check_arguments(&job))
        return api_failure(w);
    const known_key *known = api_key(w, job.handle);
    bool done = stores(known, job.type) && key_is_plain(known->key) &&
                (job.type == WITS_VEC ? write_vecs_quickly(job, *known)
                                      : write_numbers_quickly(job, *known));
    if (!done && !write_any(&job))
        return api_failure(w);
    if (API_RECORDS(w))
        note_write(job);
    return WITS_OK;
}

wits_status wits_get_numbers(wits_world *w, const wits_agent *agents, size_t count, wits_key handle,
                             double *numbers, size_t stride)
{
    const column *values = called_column(w, agents, count, handle, numbers, stride);
    if (values && read_called(w, values, numbers))
        return WITS_OK;
    return bulk_read((bulk){w, agents, count, handle, (char *)numbers, stride, WITS_NUMBER});
}

wits_status wits_set_numbers(wits_world *w, const wits_agent *agents, size_t count, wits_key handle,
                             const double *numbers, size_t stride)
{
    column *values = called_column(w, agents, count, handle, numbers, stride);
    if (values && write_called(w, values, numbers))
        return WITS_OK;
    return bulk_write((bulk){w, agents, count, handle, (char *)numbers, stride, WITS_NUMBER});
}

wits_status wits_get_vecs(wits_world *w, const wits_agent *agents, size_t count, wits_key handle,
                          wits_vec *vecs, size_t stride)
{
    return bulk_read((bulk){w, agents, count, handle, (char *)vecs, stride, WITS_VEC});
}

wits_status wits_set_vecs(wits_world *w, const wits_agent *agents, size_t count, wits_key handle,
                          const wits_vec *vecs, size_t stride)
{
    return bulk_write((bulk){w, agents, count, handle, (char *)vecs, stride, WITS_VEC});
}
