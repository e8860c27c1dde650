#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK = 512, LARGEST_CHUNK = 32768 };

typedef struct arena_chunk {
    struct arena_chunk *next;
    uint64_t size;
} arena_chunk;

static void *system_allocate(void *user, void *piece, size_t old_size, size_t new_size)
{
    if (new_size == 0) {
        free(piece);
        return NULL;
    }
    return piece ? realloc(piece, new_size) : malloc(new_size);
}

memory memory_make(wits_allocate_fn *allocate, void *user)
{
    return (memory){.allocate = allocate ? allocate : system_allocate, .user = user};
}

static void *resize(memory *mem, void *piece, size_t old_size, size_t new_size)
{
    if (mem->limited && mem->limit && new_size > old_size &&
        (mem->used > mem->limit || new_size - old_size > mem->limit - mem->used))
        return NULL;
    void *moved = mem->allocate(mem->user, piece, old_size, new_size);
    if (moved || new_size == 0)
        mem->used += new_size - old_size;
    else
        mem->refusals++;
    return moved;
}

void *memory_resize(memory *mem, void *piece, size_t old_size, size_t new_size)
{
    if (!UNLIKELY(mem->contended))
        return resize(mem, piece, old_size, new_size);
    while (LOCK_TRY(&mem->lock))
        continue;
    void *moved = resize(mem, piece, old_size, new_size);
    LOCK_RELEASE(&mem->lock);
    return moved;
}

void *memory_alloc(memory *mem, size_t size)
{
    void *piece = memory_resize(mem, NULL, 0, size);
    if (piece)
        memset(piece, 0, size);
    return piece;
}

void memory_free(memory *mem, void *piece, size_t size)
{
    if (piece)
        memory_resize(mem, piece, size, 0);
}

void *arena_alloc(arena *from, size_t size)
{
    size = round_up(size ? size : 1, sizeof(uint64_t));
    if (size > from->spare) {
        size_t room = from->chunks ? (size_t)from->chunks->size * 2 : FIRST_CHUNK;
        if (room > LARGEST_CHUNK)
            room = LARGEST_CHUNK;
        if (room < size + sizeof(arena_chunk))
            room = size + sizeof(arena_chunk);
        arena_chunk *chunk = memory_alloc(from->mem, room);
        if (!chunk)
            return NULL;
        *chunk = (arena_chunk){from->chunks, room};
        from->chunks = chunk;
        from->spare = room - sizeof(arena_chunk);
    }
    void *piece = (char *)from->chunks + from->chunks->size - from->spare;
    from->spare -= size;
    return piece;
}

void arena_free(arena *from)
{
    while (from->chunks) {
        arena_chunk *chunk = from->chunks;
        from->chunks = chunk->next;
        memory_free(from->mem, chunk, (size_t)chunk->size);
    }
    from->spare = 0;
}
