/* Squads as a C host makes them for its sandboxed scripts. */
#include "fixture.h"

static const char guard[] =
    SCRIPT("return wits.brain { name = 'guard', blackboard = { pos = wits.vec(5, 5), stripes = 0 },"
           "on = { look = function(self, where) print(self:id(), where, self:squad()) end },"
           "root = wits.guard('squad.alarm', wits.token('attack', 1, wits.sequence {"
           "wits.set 'squad.blows = squad.blows + 1', wits.wait(9) }, { wait = true })) }");

static const wits_value yes = {WITS_BOOLEAN, {.boolean = true}}, zero = {WITS_NUMBER};
static const wits_vec beside = {0, 2, 0};
static const wits_squad_def red = {sizeof red, "red", "stripes", &beside, 1};

static wits_value read_key(wits_world *w, wits_squad squad, const char *key)
{
    wits_value found;
    ASSERT_OK(w, wits_squad_get(w, squad, key, &found));
    return found;
}

START_TEST(a_host_makes_a_squad_and_reaches_its_keys)
{
    host h = {0};
    wits_world *w = open_world(&h, guard);
    wits_agent ann = spawn(w, "guard"), bob = spawn(w, "guard"), members[3] = {0};
    wits_squad squad;
    ASSERT_OK(w, wits_set_number(w, bob, key_of(w, "guard", "stripes"), 2));
    ASSERT_OK(w, wits_make_squad(w, &red, &squad));
    ASSERT_OK(w, wits_add_squad_key(w, squad, "alarm", WITS_BOOLEAN, NULL));
    ASSERT_OK(w, wits_add_squad_key(w, squad, "blows", WITS_NUMBER, &zero));
    ASSERT_OK(w, wits_join_squad(w, ann, squad));
    ASSERT_OK(w, wits_join_squad(w, bob, squad));
    ck_assert_uint_eq(wits_squad_members(w, squad, members, 3), 2);
    ck_assert(members[0] == ann && members[1] == bob && wits_squad_of(w, ann) == squad);
    ck_assert_uint_eq(read_key(w, squad, "leader").as.agent, bob);
    wits_vec place;
    ASSERT_OK(w, wits_formation_place(w, ann, &place));
    ck_assert(place.x == 5 && place.y == 7);

    tick(w, 2);
    ASSERT_OK(w, wits_squad_set(w, squad, "alarm", &yes));
    ASSERT_OK(w, wits_squad_send(w, squad, "look", &(wits_value){WITS_STRING, {.string = "up"}}));
    tick(w, 2);
    ASSERT_LOG(&h, "1\tup\tsquad \"red\"\n2\tup\tsquad \"red\"\n");
    ck_assert_double_eq(read_key(w, squad, "blows").as.number, 1);
    ASSERT_OK(w, wits_leave_squad(w, ann));
    tick(w, 1);
    ck_assert_double_eq(read_key(w, squad, "blows").as.number, 2);
    close_world(&h);
}
END_TEST

START_TEST(misuse_is_named)
{
    host h = {0};
    wits_world *w = open_world(&h, guard);
    wits_agent ann = spawn(w, "guard");
    wits_squad squad;
    wits_value found;
    wits_vec place;
    ASSERT_FAILS(w, wits_make_squad(w, NULL, NULL), WITS_ERROR_ARGUMENT, "`squad`");
    ASSERT_FAILS(w, wits_make_squad(w, &(wits_squad_def){0}, &squad), WITS_ERROR_ARGUMENT, "size");
    ASSERT_FAILS(w, wits_make_squad(w, &(wits_squad_def){sizeof red, .offset_count = 1}, &squad),
                 WITS_ERROR_ARGUMENT, "`offsets`");
    ASSERT_FAILS(w, wits_join_squad(w, ann, 7), WITS_ERROR_HANDLE, "not of this world");
    ASSERT_FAILS(w, wits_formation_place(w, ann, &place), WITS_ERROR_STATE, "has no squad");
    ASSERT_OK(w, wits_make_squad(w, NULL, &squad));
    ASSERT_FAILS(w, wits_squad_get(w, squad, "leeder", &found), WITS_ERROR_ARGUMENT, "\"leader\"?");
    ASSERT_FAILS(w, wits_squad_set(w, squad, "spacing", &yes), WITS_ERROR_TYPE, "holds a number");
    ASSERT_FAILS(w, wits_squad_set(w, squad, "spacing", NULL), WITS_ERROR_ARGUMENT, "`value`");
    ASSERT_FAILS(w, wits_add_squad_key(w, squad, "size", WITS_NUMBER, NULL), WITS_ERROR_ARGUMENT,
                 "squad 1 already has a key \"size\"");
    ASSERT_FAILS(w, wits_add_squad_key(w, squad, "x", WITS_NIL, NULL), WITS_ERROR_ARGUMENT, "type");
    ASSERT_OK(w, wits_disband_squad(w, squad));
    ASSERT_FAILS(w, wits_join_squad(w, ann, squad), WITS_ERROR_HANDLE,
                 "squad 1 has been disbanded");
    ck_assert_uint_eq(wits_squad_members(w, squad, NULL, 0), 0);
    close_world(&h);
}
END_TEST

START_TEST(squads_survive_the_failure_of_any_allocation)
{
    for (size_t failing = 0, asked = 1; failing < asked; failing++) {
        host h = {0};
        wits_world *w = open_world(&h, guard);
        wits_agent men[] = {spawn(w, "guard"), spawn(w, "guard"), spawn(w, "guard")};
        size_t before = h.requests, joined = 0;
        h.fail_at = before + failing;
        h.fail_for = 1;
        wits_squad squad;
        if (wits_make_squad(w, &red, &squad) != WITS_OK)
            ASSERT_HAS(wits_last_error(w), "not enough memory");
        wits_add_squad_key(w, squad, "alarm", WITS_BOOLEAN, &yes);
        wits_add_squad_key(w, squad, "blows", WITS_NUMBER, &zero);
        for (size_t i = 0; i < COUNT(men); i++)
            joined += wits_join_squad(w, men[i], squad) == WITS_OK;
        ck_assert_uint_eq(wits_squad_members(w, squad, NULL, 0), joined);
        wits_squad_send(w, squad, "look", NULL);
        tick(w, 2);
        wits_despawn(w, men[0]);
        tick(w, 2);
        asked = h.requests - before;
        close_world(&h);
    }
}
END_TEST

SUITE("api squad", a_host_makes_a_squad_and_reaches_its_keys, misuse_is_named,
      squads_survive_the_failure_of_any_allocation)
