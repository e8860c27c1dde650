/* As much of Check as the suites use, for targets that lack it. All tests run in one process, and
 * the results are printed as TAP. */
#ifndef WITS_TESTS_STAND_IN_H
#define WITS_TESTS_STAND_IN_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    void (*run)(void);
} TTest;

#define START_TEST(name)                                                                           \
    static void name##_body(void);                                                                 \
    static const TTest name[] = {{#name, name##_body}};                                            \
    static void name##_body(void)
#define END_TEST

static jmp_buf stand_in_failed;

static inline _Noreturn void stand_in_fail(const char *file, int line, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    printf("# %s:%d: ", file, line);
    vprintf(format, values);
    printf("\n");
    va_end(values);
    longjmp(stand_in_failed, 1);
}

#define ck_abort_msg(...) stand_in_fail(__FILE__, __LINE__, __VA_ARGS__)
#define ck_assert_msg(test, ...) ((test) ? (void)0 : ck_abort_msg(__VA_ARGS__))
#define ck_assert(test) ck_assert_msg(test, "not so: %s", #test)

/* Evaluates each side once, as `ck_x` and `ck_y`. */
#define STAND_IN_COMPARE(type, format, x, y, test)                                                 \
    do {                                                                                           \
        type ck_x = (x);                                                                           \
        type ck_y = (y);                                                                           \
        ck_assert_msg(test, "%s is " format ", and %s is " format, #x, ck_x, #y, ck_y);            \
    } while (0)
#define STAND_IN_INT(x, is, y) STAND_IN_COMPARE(long long, "%lld", x, y, ck_x is ck_y)
#define STAND_IN_UINT(x, is, y) STAND_IN_COMPARE(unsigned long long, "%llu", x, y, ck_x is ck_y)
#define STAND_IN_DOUBLE(x, is, y) STAND_IN_COMPARE(double, "%.17g", x, y, ck_x is ck_y)
#define STAND_IN_POINTER(x, is, y) STAND_IN_COMPARE(const void *, "%p", x, y, ck_x is ck_y)
#define STAND_IN_STRING(x, is, y)                                                                  \
    STAND_IN_COMPARE(const char *, "\"%s\"", x, y,                                                 \
                     ck_x != NULL && ck_y != NULL && strcmp(ck_x, ck_y) is 0)

#define ck_assert_int_eq(x, y) STAND_IN_INT(x, ==, y)
#define ck_assert_int_ne(x, y) STAND_IN_INT(x, !=, y)
#define ck_assert_int_lt(x, y) STAND_IN_INT(x, <, y)
#define ck_assert_int_le(x, y) STAND_IN_INT(x, <=, y)
#define ck_assert_int_gt(x, y) STAND_IN_INT(x, >, y)
#define ck_assert_int_ge(x, y) STAND_IN_INT(x, >=, y)
#define ck_assert_uint_eq(x, y) STAND_IN_UINT(x, ==, y)
#define ck_assert_uint_ne(x, y) STAND_IN_UINT(x, !=, y)
#define ck_assert_uint_lt(x, y) STAND_IN_UINT(x, <, y)
#define ck_assert_uint_le(x, y) STAND_IN_UINT(x, <=, y)
#define ck_assert_uint_gt(x, y) STAND_IN_UINT(x, >, y)
#define ck_assert_uint_ge(x, y) STAND_IN_UINT(x, >=, y)
#define ck_assert_double_eq(x, y) STAND_IN_DOUBLE(x, ==, y)
#define ck_assert_double_ne(x, y) STAND_IN_DOUBLE(x, !=, y)
#define ck_assert_double_lt(x, y) STAND_IN_DOUBLE(x, <, y)
#define ck_assert_double_le(x, y) STAND_IN_DOUBLE(x, <=, y)
#define ck_assert_double_gt(x, y) STAND_IN_DOUBLE(x, >, y)
#define ck_assert_double_ge(x, y) STAND_IN_DOUBLE(x, >=, y)
#define ck_assert_ptr_eq(x, y) STAND_IN_POINTER(x, ==, y)
#define ck_assert_ptr_ne(x, y) STAND_IN_POINTER(x, !=, y)
#define ck_assert_str_eq(x, y) STAND_IN_STRING(x, ==, y)
#define ck_assert_str_ne(x, y) STAND_IN_STRING(x, !=, y)
#define ck_assert_ptr_null(x) ck_assert_ptr_eq(x, NULL)
#define ck_assert_ptr_nonnull(x) ck_assert_ptr_ne(x, NULL)
#define ck_assert_mem_eq(x, y, size) ck_assert(memcmp(x, y, size) == 0)
#define ck_assert_double_eq_tol(x, y, within)                                                      \
    STAND_IN_COMPARE(double, "%.17g", x, y, fabs(ck_x - ck_y) < (within))

static inline bool stand_in_passes(const TTest *test)
{
    if (setjmp(stand_in_failed))
        return false;
    test->run();
    return true;
}

static inline int suite_run(const char *name, const TTest *const *tests)
{
    int count = 0, status = EXIT_SUCCESS;
    for (; *tests; tests++) {
        bool passed = stand_in_passes(*tests);
        printf("%s %d - %s: %s\n", passed ? "ok" : "not ok", ++count, name, (*tests)->name);
        if (fflush(stdout) != 0 || !passed)
            status = EXIT_FAILURE;
    }
    printf("1..%d\n", count);
    return status;
}

#endif
