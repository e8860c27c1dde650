/* The containers and text, against plain arrays and known answers. */
#include "base/hash.h"
#include "base/heap.h"
#include "base/lanes.h"
#include "base/slab.h"
#include "base/symbol.h"
#include "base/text.h"
#include "formats/scan.h"
#include "suite.h"

#include <math.h>
#include <stdio.h>

enum { ITEMS = 300, ROUNDS = 20000 };

START_TEST(a_map_agrees_with_an_array)
{
    memory mem = memory_make(NULL, NULL);
    map table = {0};
    bool present[ITEMS] = {0};
    uint64_t stream = 1;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t at = random_up_to(&stream, ITEMS - 1), probe = random_up_to(&stream, ITEMS - 1);
        if ((present[at] = random_bits(&stream) & 1))
            ck_assert(map_put(&mem, &table, hash_word(0, at) | 1, &present[at]));
        else
            map_remove(&table, hash_word(0, at) | 1);
        ck_assert(map_get(&table, hash_word(0, probe) | 1) ==
                  (present[probe] ? &present[probe] : NULL));
    }
    uint32_t cursor = 0;
    for (bool *each; (each = map_next(&table, &cursor)); *each = false)
        ck_assert(*each);
    ck_assert_ptr_null(memchr(present, true, sizeof present));
    map_free(&mem, &table);
    ck_assert_uint_eq(mem.used, 0);
}
END_TEST

START_TEST(a_heap_gives_the_least_after_any_removal)
{
    memory mem = memory_make(NULL, NULL);
    heap nodes = {0};
    heap_node items[ITEMS] = {{0}};
    bool present[ITEMS] = {0};
    uint64_t stream = 2;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t at = random_up_to(&stream, ITEMS - 1);
        if ((present[at] = !present[at])) {
            items[at] = (heap_node){(double)random_up_to(&stream, 40), at};
            ck_assert(heap_push(&mem, &nodes, &items[at]));
        } else {
            heap_remove(&nodes, &items[at]);
        }
        const heap_node *least = NULL;
        for (int i = 0; i < ITEMS; i++)
            if (present[i] && (!least || items[i].rank < least->rank))
                least = &items[i];
        ck_assert(heap_least(&nodes) == least);
    }
    array_free(&mem, &nodes);
    ck_assert_uint_eq(mem.used, 0);
}
END_TEST

START_TEST(equal_strings_are_one_symbol_while_it_is_held)
{
    memory mem = memory_make(NULL, NULL);
    symbol_table table = {&mem};
    symbol *a = symbol_make(&table, "a\0b", 3), *shorter = symbol_make(&table, "a", 1);
    ck_assert(a != shorter && symbol_make(&table, "a\0bc", 3) == a && a->bytes[3] == '\0');
    symbol_drop(a);
    ck_assert_ptr_eq(symbol_find(&table, "a\0b", 3), a);
    symbol_drop(a);
    ck_assert_ptr_null(symbol_find(&table, "a\0b", 3));
    symbol_drop(shorter);
    map_free(&mem, &table.by_hash);
    ck_assert_uint_eq(mem.used, 0);
    ck_assert(bytes_compare("a", 1, "ab", 2) < 0 && bytes_compare("\xff", 1, "ab", 2) > 0);
}
END_TEST

START_TEST(text_grows_or_is_cut_short)
{
    memory mem = memory_make(NULL, NULL);
    char buffer[8];
    text fixed = text_in(buffer, sizeof buffer), growing = {&mem};
    for (int i = 0; i < 1000; i++) {
        text_format(&fixed, "%03d", i);
        text_format(&growing, "%03d", i);
    }
    ck_assert(fixed.cut && !growing.cut && growing.length == 3000);
    ck_assert_str_eq(buffer, "0000010");
    ck_assert_str_eq(text_string(&growing) + 2994, "998999");
    text_free(&growing);
    ck_assert_uint_eq(mem.used, 0);
    ck_assert_str_eq(number_text(1234567, 3).bytes, "1234567");
    ck_assert_str_eq(number_text(-2.0 / 3, 3).bytes, "-0.667");
    ck_assert_str_eq(number_text(-0.0, 3).bytes, "0");
    ck_assert_str_eq(number_text(-INFINITY, 3).bytes, "-inf");
}
END_TEST

START_TEST(a_number_is_written_as_printf_writes_it)
{
    uint64_t stream = 9;
    for (int i = 0; i < 100000; i++) {
        int digits = 1 + i % 9;
        double size = pow(10, (double)random_up_to(&stream, 14) - 5);
        double number = (random_fraction(&stream) - 0.5) * size;
        number = i % 4 == 0   ? round(number * 2000) / 2000
                 : i % 4 == 1 ? size - number / 1e7
                              : number;
        char wanted[48];
        (void)snprintf(wanted, sizeof wanted, "%.*g", number == floor(number) ? 15 : digits,
                       number + 0.0);
        if (strcmp(number_text(number, digits).bytes, wanted) != 0)
            ck_abort_msg("%.17g is not written as %s", number, wanted);
    }
}
END_TEST

START_TEST(a_fault_suggests_only_a_near_name)
{
    nearest near = {"helath"}, far = {"position"};
    for (const char *const *each = (const char *const[]){"wealth", "health", "ammo", NULL}; *each;
         each++) {
        nearest_offer(&near, *each);
        nearest_offer(&far, *each);
    }
    fault problem;
    fault_set(&problem, WITS_ERROR_TYPE, "no %s", "key");
    fault_prefix(&problem, "line %d: ", 3);
    fault_suggest(&problem, &far);
    fault_suggest(&problem, &near);
    ck_assert_str_eq(problem.message, "line 3: no key; did you mean \"health\"?");
}
END_TEST

START_TEST(the_limit_binds_only_when_asked_to)
{
    memory mem = memory_make(NULL, NULL);
    mem.limit = 100;
    void *piece = memory_alloc(&mem, 200);
    mem.limited = true;
    ck_assert(piece && !memory_alloc(&mem, 1));
    ck_assert((piece = memory_resize(&mem, piece, 200, 60)) && !memory_alloc(&mem, 41));
    ck_assert_ptr_nonnull(piece = memory_resize(&mem, piece, 60, 100));
    memory_free(&mem, piece, 100);
}
END_TEST

START_TEST(a_slab_keeps_its_pieces_apart_and_gives_its_pages_back)
{
    memory mem = memory_make(NULL, NULL);
    slab pieces = {&mem};
    unsigned char *held[ITEMS] = {0}, pattern[700];
    size_t sizes[ITEMS] = {0};
    uint64_t stream = 3, last_birth = 0;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t at = random_up_to(&stream, ITEMS - 1);
        size_t size = round % 3 ? sizeof pattern - random_up_to(&stream, round % 2 ? 699 : 220) : 0;
        held[at] = slab_resize(&pieces, held[at], sizes[at], size);
        memset(pattern, (int)at, sizeof pattern);
        if (size) {
            ck_assert((uintptr_t)held[at] % 8 == 0);
            ck_assert(!memcmp(held[at], pattern, size < sizes[at] ? size : sizes[at]));
            memcpy(held[at], pattern, size);
        }
        if (size && !sizes[at]) {
            ck_assert(!last_birth || slab_birth(held[at]) > last_birth);
            last_birth = slab_birth(held[at]);
        }
        sizes[at] = size;
    }
    for (int i = 0; i < ITEMS; i++)
        slab_resize(&pieces, held[i], sizes[i], 0);
    ck_assert_uint_le(mem.used, SLAB_CLASSES * 8192);
    slab_finish(&pieces);
    ck_assert_uint_eq(mem.used, 0);
}
END_TEST

static bool same_bits(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void check_kernels(const lane_kernels *kernels, operand left, operand right, lanes set)
{
    double out[COMBINE_COUNT][LANE_COUNT], stored[LANE_COUNT] = {0};
    for (int how = 0; how < COMBINE_COUNT; how++)
        kernels->combine[how](out[how], left, right);
    kernels->store(stored, out[COMBINE_ADD], set);
    double increased[LANE_COUNT];
    kernels->combine[COMBINE_ADD](increased, left, right);
    kernels->increase(increased, 0.5, set);
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        double a = operand_at(left, lane), b = operand_at(right, lane);
        bool unordered = isnan(a) || isnan(b);
        const bool truths[] = {a < b, a <= b, a == b};
        const double numbers[] = {a + b,
                                  a - b,
                                  a * b,
                                  a / b,
                                  unordered ? NAN : b < a ? b : a,
                                  unordered ? NAN : b > a ? b : a};
        for (int how = 0; how < COMPARE_COUNT; how++)
            ck_assert((kernels->compare[how](left, right) >> lane & 1) == truths[how]);
        for (int how = 0; how < COMBINE_COUNT; how++)
            ck_assert(same_bits(out[how][lane], numbers[how]));
        ck_assert(same_bits(stored[lane], set >> lane & 1 && a + b != 0 ? a + b : 0));
        ck_assert(same_bits(increased[lane], set >> lane & 1 ? a + b + 0.5 : a + b));
        ck_assert((kernels->within(out[COMBINE_ADD], -3, 0.1) >> lane & 1) ==
                  (a + b >= -3 && a + b <= 0.1));
        double one_nan[LANE_COUNT] = {0};
        ck_assert(!kernels->has_nan(one_nan));
        one_nan[lane] = NAN;
        ck_assert(kernels->has_nan(one_nan));
    }
}

START_TEST(every_set_of_kernels_agrees_with_a_plain_loop)
{
    static const double edges[8] = {0.0, -0.0, 0.1, -3, 1e308, 5e-324, INFINITY, NAN};
    double rows[LANE_COUNT], columns[LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        rows[lane] = edges[lane / 8];
        columns[lane] = edges[lane % 8];
    }
    uint64_t stream = 4;
    for (int i = 0; i < 16; i++) {
        const lane_kernels *kernels = i % 2 ? best_kernels() : &portable_kernels;
        operand one = {NULL, edges[i / 2]};
        check_kernels(kernels, (operand){rows}, (operand){columns}, random_bits(&stream));
        check_kernels(kernels, one, (operand){columns}, ALL_LANES);
        check_kernels(kernels, (operand){rows}, one, 0);
    }
}
END_TEST

START_TEST(a_files_number_is_read_whatever_its_exponent)
{
    double read;
    ck_assert(scan_number("-2.5e2", &read) && read == -250);
    ck_assert(scan_number("0e999", &read) && read == 0);
    ck_assert(scan_number("1e-999", &read) && read == 0);
}
END_TEST

SUITE("base", a_files_number_is_read_whatever_its_exponent, a_map_agrees_with_an_array,
      a_heap_gives_the_least_after_any_removal, equal_strings_are_one_symbol_while_it_is_held,
      text_grows_or_is_cut_short, a_number_is_written_as_printf_writes_it,
      a_fault_suggests_only_a_near_name, the_limit_binds_only_when_asked_to,
      a_slab_keeps_its_pieces_apart_and_gives_its_pages_back,
      every_set_of_kernels_agrees_with_a_plain_loop)
