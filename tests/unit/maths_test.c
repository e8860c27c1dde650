/* The portable maths against the C library, against exact results, and against its own bits. */
#include "base/maths.h"

#include "base/compiler.h"
#include "suite.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { SAMPLES = 50000 };

/* One for our error and one for the C library's. */
enum { TOLERANCE_ULPS = 2 };

/* MinGW's powers and angles are hundreds of places out, so they are no reference. Ours are still
 * held to their bits there. */
#ifdef __MINGW32__
enum { LIBM_IS_ROUGH = 1 };
#else
enum { LIBM_IS_ROUGH = 0 };
#endif

static const struct {
    const char *name;
    double (*ours)(double), (*theirs)(double);
    double low, high, limit; /* the usual arguments, and the largest finite one that is accurate */
} unary[] = {
    {"exp", maths_exp, exp, -750, 750, DBL_MAX}, {"log", maths_log, log, 0, 4, DBL_MAX},
    {"log2", maths_log2, log2, 0, 4, DBL_MAX},   {"log10", maths_log10, log10, 0, 4, DBL_MAX},
    {"sin", maths_sin, sin, -10, 10, 0x1p40},    {"cos", maths_cos, cos, -10, 10, 0x1p40},
    {"tan", maths_tan, tan, -10, 10, 0x1p40},    {"asin", maths_asin, asin, -1, 1, DBL_MAX},
    {"acos", maths_acos, acos, -1, 1, DBL_MAX},
};

static const double edges[] = {0,      DBL_TRUE_MIN, DBL_MIN, 1e-200,   0.5,  1 - 0x1p-53,
                               1,      1 + 0x1p-52,  2,       2.5,      3,    709.78,
                               745.1,  1023,         1024,    1074,     1075, 0x1p53 - 1,
                               0x1p53, 1e200,        DBL_MAX, INFINITY, NAN};

/* Each of `edges` with each sign. */
static double edge(size_t index)
{
    return index % 2 ? -edges[index / 2] : edges[index / 2];
}

static uint64_t bits_of(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static double between(uint64_t *seed, double low, double high)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * ((double)(*seed >> 11) * 0x1p-53);
}

/* Of either sign, and as likely to be near any power of two up to 2^reach or down to 2^-reach. */
static double scattered(uint64_t *seed, int reach)
{
    double fraction = between(seed, -1, 1);
    return ldexp(fraction, (int)between(seed, -reach, reach));
}

static bool agree(double ours, double theirs)
{
    if (isnan(ours) || isnan(theirs))
        return isnan(ours) && isnan(theirs);
    uint64_t a = bits_of(ours), b = bits_of(theirs);
    if (theirs == 0 || isinf(theirs))
        return a == b;
    return (a > b ? a - b : b - a) <= TOLERANCE_ULPS;
}

static void compare_unary(size_t which, double x)
{
    bool is_angle = unary[which].limit < DBL_MAX;
    if (isfinite(x) && fabs(x) > (LIBM_IS_ROUGH && is_angle ? 1 : unary[which].limit))
        return;
    double ours = unary[which].ours(x), theirs = unary[which].theirs(x);
    if (!agree(ours, theirs))
        ck_abort_msg("%s(%a) is %a, not %a", unary[which].name, x, ours, theirs);
}

static void compare_binary(double a, double b)
{
    if (!LIBM_IS_ROUGH && !agree(maths_pow(a, b), pow(a, b)))
        ck_abort_msg("pow(%a, %a) is %a, not %a", a, b, maths_pow(a, b), pow(a, b));
    if (!agree(maths_atan2(a, b), atan2(a, b)))
        ck_abort_msg("atan2(%a, %a) is %a, not %a", a, b, maths_atan2(a, b), atan2(a, b));
}

START_TEST(unary_functions_agree_with_libm)
{
    uint64_t seed = 1;
    for (size_t which = 0; which < COUNT_OF(unary); which++) {
        for (int i = 0; i < SAMPLES; i++) {
            compare_unary(which, between(&seed, unary[which].low, unary[which].high));
            compare_unary(which, scattered(&seed, 42));
            compare_unary(which, scattered(&seed, 1075));
            compare_unary(which, 1 + scattered(&seed, 52));
            compare_unary(which, floor(scattered(&seed, 40)) * 1.5707963267948966);
        }
    }
}
END_TEST

START_TEST(pow_and_atan2_agree_with_libm)
{
    uint64_t seed = 2;
    for (int i = 0; i < SAMPLES; i++) {
        double small = between(&seed, -4, 4), any = scattered(&seed, 1075);
        compare_binary(small, between(&seed, -4, 4));
        compare_binary(small, floor(between(&seed, -600, 600)));
        compare_binary(fabs(small), between(&seed, -745, 710) / log(fabs(small)));
        compare_binary(any, small);
        compare_binary(any, any * small);
        compare_binary(any, scattered(&seed, 1075));
    }
}
END_TEST

START_TEST(special_cases_follow_c)
{
    for (size_t i = 0; i < 2 * COUNT_OF(edges); i++) {
        for (size_t which = 0; which < COUNT_OF(unary); which++)
            compare_unary(which, edge(i));
        for (size_t j = 0; j < 2 * COUNT_OF(edges); j++)
            compare_binary(edge(i), edge(j));
    }
}
END_TEST

START_TEST(representable_results_are_exact)
{
    for (int n = -1074; n <= 1023; n++)
        ck_assert(maths_pow(2, n) == ldexp(1, n) && maths_log2(ldexp(1, n)) == n);
    for (int base = 2; base <= 1000; base++) {
        double power = base;
        for (int n = 1; power < 0x1p53; n++) {
            ck_assert(maths_pow(base, n) == power);
            ck_assert(maths_pow(-base, n) == (n % 2 ? -power : power));
            ck_assert(maths_pow(base * base, n / 2.0) == power);
            ck_assert(base != 10 || maths_log10(power) == n);
            power *= base;
        }
    }
    ck_assert(maths_exp(0) == 1 && maths_log(1) == 0 && maths_cos(0) == 1 && maths_acos(1) == 0);
}
END_TEST

START_TEST(squares_and_roots_match_the_operators)
{
    uint64_t seed = 3;
    for (int i = 0; i < SAMPLES; i++) {
        double x = fabs(scattered(&seed, 1000));
        if (maths_pow(x, 2) != x * x || maths_pow(x, 0.5) != sqrt(x) || maths_pow(x, 1) != x)
            ck_abort_msg("a power of %a differs", x);
    }
}
END_TEST

START_TEST(huge_angles_stay_on_the_circle)
{
    for (int n = 40; n <= 1023; n++) {
        double sine = maths_sin(ldexp(1.3, n)), cosine = maths_cos(ldexp(1.3, n));
        ck_assert_double_eq_tol(sine * sine + cosine * cosine, 1, 1e-15);
    }
}
END_TEST

static uint64_t fold(uint64_t hash, double x)
{
    hash = (hash ^ bits_of(x)) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* A change of this number changes the hash of every world that uses these functions. */
START_TEST(the_bits_are_the_same_everywhere)
{
    uint64_t seed = 4, hash = 0;
    for (int i = 0; i < SAMPLES; i++) {
        for (size_t which = 0; which < COUNT_OF(unary); which++)
            hash =
                fold(hash, unary[which].ours(between(&seed, unary[which].low, unary[which].high)));
        double a = between(&seed, -9, 9), b = between(&seed, -9, 9);
        hash = fold(fold(hash, maths_pow(fabs(a), b)), maths_atan2(a, b));
    }
    ck_assert_uint_eq(hash, 14162397661166674827U);
}
END_TEST

SUITE("maths", unary_functions_agree_with_libm, pow_and_atan2_agree_with_libm,
      special_cases_follow_c, representable_results_are_exact,
      squares_and_roots_match_the_operators, huge_angles_stay_on_the_circle,
      the_bits_are_the_same_everywhere)
