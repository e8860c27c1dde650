#include "search/paths/regions.h"

#include <string.h>

enum {
    NO_PIECE = REGION_CHUNK,
    RECENT_BRIDGES = 8 /* a repeat from further back is kept, and does no harm */
};

/* A tie that leaves its chunk. */
typedef struct {
    uint32_t from, to; /* spots */
} region_exit;

/* An exit in terms of pieces, so that most are repeats. */
typedef struct {
    uint32_t chunk;
    uint16_t from, to;
} region_bridge;

typedef struct region_chunk {
    /* Of each place, numbered in order of first place; NULL if it never had one. */
    uint16_t *pieces;
    ARRAY(region_exit) exits;
    ARRAY(region_bridge) bridges;
    uint32_t first_piece; /* in `parents` */
    uint32_t next_marked;
    uint16_t piece_count;
    bool marked;
    bool shrunk; /* its last survey lost a place or an exit, or split a piece */
    uint64_t numbered_in, bridged_in; /* the refreshes that last changed its pieces and bridges */
} region_chunk;

struct region_survey {
    memory *mem;
    region_chunk *chunk;
    uint32_t number;
    bool occupied, failed;
    bool present[REGION_CHUNK];
    uint32_t parents[REGION_CHUNK];
};

/* ---- Disjoint sets. No parent is higher than its child. ---- */

static void sets_part(uint32_t *parents, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        parents[i] = i;
}

static uint32_t sets_root(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static void sets_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = sets_root(parents, a);
    b = sets_root(parents, b);
    if (a < b)
        parents[b] = a;
    else
        parents[a] = b;
}

/* ---- One chunk ---- */

void survey_spot(region_survey *survey, uint32_t spot)
{
    survey->occupied = survey->present[spot % REGION_CHUNK] = true;
}

void survey_tie(region_survey *survey, uint32_t spot, uint32_t other)
{
    if (other / REGION_CHUNK == survey->number)
        sets_join(survey->parents, spot % REGION_CHUNK, other % REGION_CHUNK);
    else if (!array_push(survey->mem, &survey->chunk->exits, ((region_exit){spot, other})))
        survey->failed = true;
}

/* Returns whether any piece has another number. `heirs` gets the new piece of each old one; the
 * chunk has shrunk unless that holds all of it. */
static bool number_pieces(region_chunk *chunk, const region_survey *survey, uint16_t *heirs)
{
    uint16_t count = 0, old_count = chunk->piece_count, met = 0;
    bool renumbered = false;
    for (uint32_t place = 0; place < REGION_CHUNK; place++) {
        uint16_t piece = NO_PIECE, before = old_count ? chunk->pieces[place] : (uint16_t)NO_PIECE;
        if (survey->present[place])
            piece =
                survey->parents[place] == place ? count++ : chunk->pieces[survey->parents[place]];
        chunk->pieces[place] = piece;
        if (before == NO_PIECE)
            continue;
        if (before == met)
            heirs[met++] = piece;
        renumbered |= piece != before && piece != NO_PIECE;
        chunk->shrunk |= piece == NO_PIECE || piece != heirs[before];
    }
    chunk->piece_count = count;
    return renumbered || count != old_count;
}

/* The survey has added its exits after the `old` ones. Returns whether each of those remains. */
static bool replace_exits(region_chunk *chunk, uint32_t old)
{
    region_exit *exits = chunk->exits.items;
    uint32_t remaining = 0;
    for (uint32_t i = old; i < chunk->exits.count && remaining < old; i++)
        remaining += exits[i].from == exits[remaining].from && exits[i].to == exits[remaining].to;
    if (old)
        array_drop_first(&chunk->exits, old);
    return remaining == old;
}

/* Gives a chunk's pieces new members of the sets, each joined to the old pieces that it holds. */
static bool inherit_sets(memory *mem, regions *all, region_chunk *chunk, const uint16_t *heirs,
                         uint32_t old_count)
{
    uint32_t first = all->parents.count;
    for (uint32_t i = 0; i < chunk->piece_count; i++)
        if (!array_push(mem, &all->parents, first + i))
            return false;
    for (uint32_t i = 0; i < old_count; i++)
        sets_join(all->parents.items, chunk->first_piece + i, first + heirs[i]);
    chunk->first_piece = first;
    all->retired += old_count;
    return true;
}

static bool survey_chunk(regions *all, uint32_t number, const terrain *land, const mover *who,
                         region_surveyor *surveyor)
{
    region_chunk *chunk = &all->chunks.items[number];
    region_survey survey = {.mem = land->mem, .chunk = chunk, .number = number};
    uint32_t old_exits = chunk->exits.count, old_pieces = chunk->piece_count;
    uint16_t heirs[REGION_CHUNK] = {0};
    sets_part(survey.parents, REGION_CHUNK);
    surveyor(land, who, number, &survey);
    if (survey.occupied && !chunk->pieces)
        chunk->pieces = memory_alloc(land->mem, REGION_CHUNK * sizeof *chunk->pieces);
    if (survey.failed || (survey.occupied && !chunk->pieces))
        return false;
    chunk->shrunk = !replace_exits(chunk, old_exits);
    if (!chunk->pieces || !number_pieces(chunk, &survey, heirs))
        return true;
    chunk->numbered_in = all->refreshes;
    return chunk->shrunk || inherit_sets(land->mem, all, chunk, heirs, old_pieces);
}

static uint16_t piece_at(const regions *all, uint32_t spot)
{
    const uint16_t *pieces = all->chunks.items[spot / REGION_CHUNK].pieces;
    return pieces ? pieces[spot % REGION_CHUNK] : (uint16_t)NO_PIECE;
}

static bool same_bridge(region_bridge a, region_bridge b)
{
    return a.chunk == b.chunk && a.from == b.from && a.to == b.to;
}

/* Makes a chunk's bridges from its exits. Sets `*parted` unless each of the old ones remains. */
static bool build_bridges(memory *mem, const regions *all, region_chunk *chunk, bool *parted)
{
    uint32_t old = chunk->bridges.count, remaining = 0;
    for (uint32_t i = 0; i < chunk->exits.count; i++) {
        region_exit out = chunk->exits.items[i];
        region_bridge bridge = {out.to / REGION_CHUNK, piece_at(all, out.from),
                                piece_at(all, out.to)};
        uint32_t at = chunk->bridges.count;
        uint32_t stop = at - old > RECENT_BRIDGES ? at - RECENT_BRIDGES : old;
        while (at > stop && !same_bridge(chunk->bridges.items[at - 1], bridge))
            at--;
        if (at == stop && !array_push(mem, &chunk->bridges, bridge))
            return false;
        remaining += remaining < old && same_bridge(chunk->bridges.items[remaining], bridge);
    }
    *parted |= remaining < old;
    chunk->bridged_in = all->refreshes;
    if (old)
        array_drop_first(&chunk->bridges, old);
    return true;
}

static void cross_bridges(regions *all, const region_chunk *chunk)
{
    for (uint32_t i = 0; i < chunk->bridges.count; i++) {
        region_bridge bridge = chunk->bridges.items[i];
        sets_join(all->parents.items, chunk->first_piece + bridge.from,
                  all->chunks.items[bridge.chunk].first_piece + bridge.to);
    }
}

/* ---- All the chunks ---- */

static bool bridges_outdated(const regions *all, const region_chunk *chunk)
{
    for (uint32_t i = 0; i < chunk->bridges.count; i++)
        if (all->chunks.items[chunk->bridges.items[i].chunk].numbered_in > chunk->bridged_in)
            return true;
    return false;
}

static bool remake_sets(memory *mem, regions *all)
{
    uint32_t pieces = 0;
    for (uint32_t i = 0; i < all->chunks.count; i++) {
        all->chunks.items[i].first_piece = pieces;
        pieces += all->chunks.items[i].piece_count;
    }
    all->parents.count = all->retired = 0;
    if (!array_reserve(mem, &all->parents, pieces))
        return false;
    all->parents.count = pieces;
    sets_part(all->parents.items, pieces);
    for (uint32_t i = 0; i < all->chunks.count; i++) {
        region_chunk *chunk = &all->chunks.items[i];
        bool parted = false;
        if (bridges_outdated(all, chunk) && !build_bridges(mem, all, chunk, &parted))
            return false;
        cross_bridges(all, chunk);
    }
    return true;
}

void regions_mark(regions *all, uint32_t chunk)
{
    if (chunk >= all->chunks.count || all->chunks.items[chunk].marked)
        return;
    all->chunks.items[chunk].marked = true;
    all->chunks.items[chunk].next_marked = all->marked;
    all->marked = chunk + 1;
}

static bool add_chunks(memory *mem, regions *all, uint32_t chunk_count)
{
    if (!array_reserve(mem, &all->chunks, chunk_count - all->chunks.count))
        return false;
    while (all->chunks.count < chunk_count) {
        all->chunks.items[all->chunks.count++] = (region_chunk){0};
        regions_mark(all, all->chunks.count - 1);
    }
    return true;
}

/* The sets hold while all that was connected still is: in a chunk that has only grown, and in one
 * that has kept its numbers and its bridges. */
static bool mend(regions *all, const terrain *land, const mover *who, region_surveyor *surveyor)
{
    region_chunk *chunks = all->chunks.items;
    all->refreshes++;
    for (uint32_t at = all->marked; at; at = chunks[at - 1].next_marked)
        if (!survey_chunk(all, at - 1, land, who, surveyor))
            return false;
    bool stale = all->retired > all->chunks.count + all->parents.count / 2;
    for (uint32_t at = all->marked; at; at = chunks[at - 1].next_marked) {
        region_chunk *chunk = &chunks[at - 1];
        bool parted = chunk->numbered_in == all->refreshes || bridges_outdated(all, chunk);
        if (!build_bridges(land->mem, all, chunk, &parted))
            return false;
        stale |= parted && chunk->shrunk;
    }
    if (stale && !remake_sets(land->mem, all))
        return false;
    for (; all->marked; all->marked = chunks[all->marked - 1].next_marked) {
        if (!stale)
            cross_bridges(all, &chunks[all->marked - 1]);
        chunks[all->marked - 1].marked = false;
    }
    return true;
}

bool regions_refresh(regions *all, const terrain *land, const mover *who, uint32_t chunk_count,
                     region_surveyor *surveyor)
{
    if (add_chunks(land->mem, all, chunk_count) && (!all->marked || mend(all, land, who, surveyor)))
        return true;
    regions_free(land->mem, all);
    return false;
}

uint32_t regions_at(regions *all, uint32_t spot)
{
    uint16_t piece = piece_at(all, spot);
    if (piece == NO_PIECE)
        return NO_REGION;
    return sets_root(all->parents.items,
                     all->chunks.items[spot / REGION_CHUNK].first_piece + piece);
}

void regions_free(memory *mem, regions *all)
{
    for (uint32_t i = 0; i < all->chunks.count; i++) {
        region_chunk *chunk = &all->chunks.items[i];
        if (chunk->pieces)
            memory_free(mem, chunk->pieces, REGION_CHUNK * sizeof *chunk->pieces);
        array_free(mem, &chunk->exits);
        array_free(mem, &chunk->bridges);
    }
    array_free(mem, &all->chunks);
    array_free(mem, &all->parents);
    *all = (regions){0};
}
