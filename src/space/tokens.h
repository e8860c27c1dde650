/* Tokens limit how many agents do a thing at once. A squad has a box of them, and the world has one
 * for those in no squad. The act `token` takes them and gives them back: see token.c. */
#ifndef WITS_SPACE_TOKENS_H
#define WITS_SPACE_TOKENS_H

#include "core/world.h"

typedef struct {
    wits_agent agent;
    uint32_t uses; /* its acts that hold the token, or wait here. In a load, those found so far */
} token_holder;

typedef ARRAY(token_holder) holder_list;

/* The tokens of one name. An empty pool is as good as none. */
typedef struct {
    symbol *name;        /* held */
    holder_list holders; /* each agent once, in the order of taking */
    holder_list queue;   /* once for each act that waits, in the order of asking */
} token_pool;

typedef struct {
    ARRAY(token_pool) pools;
    board *sharers; /* through which they are woken */
    bool tested;    /* someone has asked since the last change */
} token_box;

/* NULL if there is none. It lasts until the next call of the second, which gives NULL when out of
 * memory. */
token_pool *tokens_find(const token_box *box, const symbol *name);
token_pool *tokens_open(world *w, token_box *box, symbol *name);

/* Whether the agent holds one, or fewer than `limit` hold one or wait ahead of it. */
bool tokens_allow(const token_pool *pool, wits_agent agent, double limit);

/* False when out of memory. None of these three wakes anyone. */
bool tokens_take(world *w, token_pool *pool, wits_agent agent);
void tokens_give_back(token_pool *pool, wits_agent agent);
void tokens_stop_waiting(token_pool *pool, wits_agent agent);

/* Wakes those who have asked, as they might now get another answer. */
void tokens_changed(world *w, token_box *box);

/* Takes away all that the agent holds or waits for. */
void tokens_revoke(world *w, token_box *box, wits_agent agent);

/* Writes one of `count` holders as part of a list, which names only the first few. */
void holder_describe(text *out, wits_agent holder, uint32_t index, uint32_t count);

/* Loading, nobody has a use for what they hold or wait for until an act claims it. The second is
 * false if there is nothing of the agent's to claim. The third drops what no act has claimed. */
void tokens_keep(archive *a, token_box *box);
bool tokens_claim(token_pool *pool, wits_agent agent, bool held);
void tokens_settle(world *w, token_box *box);

/* Zero while it is empty. */
uint64_t tokens_hash(const token_box *box);
void tokens_free(world *w, token_box *box);

#endif
