/* The debug overlay as a C host meets it. tests/spec/overlay_spec.lua has each layer's shapes. */
#include "fixture.h"

static const char *const script =
    SCRIPT("return { wits.brain { name = 'ghost' }, wits.brain { name = 'guard',"
           "  blackboard = { pos = wits.vec(), facing = wits.vec(1), team = 'red' },"
           "  senses = { eyes = wits.sight { range = 5, cone = 90 } }, remembers = { seconds = 9 },"
           "  heat_maps = { seen = wits.heat_map { sense = 'eyes', shared = true } },"
           "  root = wits.move_to(wits.vec(4, 0)):named 'march' } }");

START_TEST(one_agent_or_all_in_the_layers_asked_for)
{
    host h = {0};
    wits_world *w = open_world(&h, script);
    wits_agent first = spawn(w, "guard"), second = spawn(w, "guard"), ghost = spawn(w, "ghost");
    ASSERT_OK(w, wits_tick(w, 1));
    const wits_shape *shapes;
    size_t count;
    ASSERT_OK(w, wits_overlay(w, second, WITS_LAYER_LABEL | WITS_LAYER_FACING, &shapes, &count));
    ck_assert_uint_eq(count, 2);
    ck_assert_str_eq(shapes[0].text, "guard 2: march");
    ck_assert(shapes[0].agent == second && shapes[0].layer == WITS_LAYER_LABEL);
    ck_assert(!shapes[1].text && shapes[1].layer == WITS_LAYER_FACING);
    ck_assert(shapes[1].from.x == 1 && shapes[1].to.x == 2 && shapes[1].to.y == 0);

    ASSERT_OK(w, wits_overlay(w, 0, WITS_LAYER_LABEL, &shapes, &count));
    ck_assert(count == 2 && shapes[0].agent == first);
    ck_assert_str_eq(shapes[0].text, "guard 1: march");
    ck_assert_str_eq(shapes[1].text, "guard 2: march");
    ASSERT_OK(w, wits_overlay(w, ghost, WITS_ALL_LAYERS, &shapes, &count));
    ck_assert_uint_eq(count, 0);
    ASSERT_OK(w, wits_overlay(w, 0, 0, &shapes, &count));
    ck_assert_uint_eq(count, 0);
    close_world(&h);
}
END_TEST

START_TEST(misuse_gives_no_shapes)
{
    host h = {0};
    wits_world *w = open_world(&h, script);
    wits_agent gone = spawn(w, "guard");
    const wits_shape *shapes;
    size_t count;
    ASSERT_OK(w, wits_overlay(w, gone, WITS_ALL_LAYERS, &shapes, &count));
    ASSERT_OK(w, wits_despawn(w, gone));
    ASSERT_FAILS(w, wits_overlay(w, gone, 1, &shapes, &count), WITS_ERROR_HANDLE, "despawned");
    ck_assert(!shapes && !count);
    ASSERT_FAILS(w, wits_overlay(w, 0, 1, NULL, &count), WITS_ERROR_ARGUMENT, "`shapes`");
    ASSERT_FAILS(w, wits_overlay(w, 0, 1, &shapes, NULL), WITS_ERROR_ARGUMENT, "`count`");
    ck_assert_int_eq(wits_overlay(NULL, 0, 1, &shapes, &count), WITS_ERROR_ARGUMENT);
    close_world(&h);
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    for (size_t at = 0, reached = 1; reached; at++) {
        host h = {0};
        wits_world *w = open_world(&h, script);
        for (int i = 0; i < 5; i++)
            spawn(w, "guard");
        ASSERT_OK(w, wits_tick(w, 1));
        h.fail_at = h.requests + at;
        h.fail_for = 1;
        const wits_shape *shapes;
        size_t count, after;
        wits_status status = wits_overlay(w, 0, WITS_ALL_LAYERS, &shapes, &count);
        reached = h.requests > h.fail_at;
        h.fail_for = 0;
        ASSERT_OK(w, wits_overlay(w, 0, WITS_ALL_LAYERS, &shapes, &after));
        ck_assert_int_eq(status, reached ? WITS_ERROR_MEMORY : WITS_OK);
        ck_assert_uint_eq(count, reached ? 0 : after);
        close_world(&h);
    }
}
END_TEST

SUITE("overlay", one_agent_or_all_in_the_layers_asked_for, misuse_gives_no_shapes,
      any_allocation_may_fail)
