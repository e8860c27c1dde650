/* The main function of a Check suite. A file of tests ends with SUITE("name", test, test, ...). */
#ifndef WITS_TESTS_SUITE_H
#define WITS_TESTS_SUITE_H

#include <stdlib.h>

#ifdef WITHOUT_CHECK
#include "stand_in.h"
#else
#include <check.h>

/* `tests` ends with NULL. Each runs in a process of its own, unless CK_FORK=no. */
static inline int suite_run(const char *name, const TTest *const *tests)
{
    TCase *all = tcase_create(name);
    tcase_set_timeout(all, 600);
    for (; *tests; tests++)
        tcase_add_test(all, *tests);

    Suite *suite = suite_create(name);
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif

#define SUITE(name, ...)                                                                           \
    int main(void)                                                                                 \
    {                                                                                              \
        return suite_run(name, (const TTest *const[]){__VA_ARGS__, NULL});                         \
    }

#endif
