/* A film's memory and lifetime. tests/web/film.test.mjs has what it holds. */
#include "fixture.h"

#include "inspect/film.h"

static const char game[] =
    SCRIPT("return wits.brain { name = 'b', open = true, blackboard = { n = 0, bag = { 1 } },"
           "  root = wits.priority { wits.guard('n == 1', wits.sequence { wits.set 'n = n + 1' }),"
           "    wits.act('a', function(self) self.more = self.n self:run(wits.wait(1))"
           "      self.n = self.n + 1 error 'oh' end) } }");

static bool read_nothing(void *user, const char *path, text *into)
{
    return false;
}

static film *begin_in(host *owner, wits_world *w, bool live)
{
    return film_begin(w, &(film_def){"test", live, owner, host_allocate, read_nothing});
}

/* Returns the world's hash. With no `owner`, nothing is filmed. */
static uint64_t play(host *owner, bool live, bool *whole)
{
    host h = {0};
    memory mem = memory_make(NULL, NULL);
    text out = {&mem};
    wits_world *w = open_world(&h, game);
    wits_agent first = spawn(w, "b");
    film *f = owner ? begin_in(owner, w, live) : NULL;
    *whole = f;
    for (uint64_t i = 0; i < 6; i++) {
        if (i == 2)
            spawn(w, "b");
        if (i == 4)
            ASSERT_OK(w, wits_despawn(w, first));
        tick(w, 1);
        if (f) {
            film_follow(f, 1 + (i > 3));
            *whole = film_shoot(f, i) && film_pack(f, i % 2, &out);
        }
    }
    film_free(f);
    ck_assert(!w->reports.listener && !w->reports.tracing && !w->reports.trace.count);
    uint64_t hash = 0;
    ck_assert(world_hash(w, &hash));
    close_world(&h);
    text_free(&out);
    return hash;
}

START_TEST(any_allocation_may_fail_and_the_game_goes_on_as_ever)
{
    bool whole;
    uint64_t unwatched = play(NULL, false, &whole);
    for (int live = 0; live < 2; live++) {
        host counted = {0};
        ck_assert_uint_eq(play(&counted, live, &whole), unwatched);
        ck_assert(whole);
        for (size_t at = 0; at < counted.requests; at += failure_stride()) {
            host owner = {.fail_at = at, .fail_for = 1};
            ck_assert_uint_eq(play(&owner, live, &whole), unwatched);
            ck_assert_msg(!whole, "failure %zu went unnoticed", at);
            ck_assert_uint_eq(owner.bytes, 0);
        }
    }
}
END_TEST

START_TEST(a_world_has_one_film_which_may_outlive_it)
{
    host h = {0}, owner = {0};
    char bytes[16384];
    text out = text_in(bytes, sizeof bytes);
    wits_world *w = open_world(&h, game);
    spawn(w, "b");
    film *f = begin_in(&owner, w, false);
    ck_assert_ptr_null(begin_in(&owner, w, false));
    ck_assert(film_shoot(f, 0));
    tick(w, 3);
    close_world(&h);
    ck_assert(film_shoot(f, 3) && film_pack(f, true, &out));
    ASSERT_HAS(bytes, "\n0 r ");
    film_free(f);
    ck_assert_uint_eq(owner.bytes, 0);
}
END_TEST

SUITE("film", any_allocation_may_fail_and_the_game_goes_on_as_ever,
      a_world_has_one_film_which_may_outlive_it)
