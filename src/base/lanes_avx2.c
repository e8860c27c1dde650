/* The kernels in AVX2, four lanes at a time, for processors that turn out to have it. */
#include "base/lanes.h"

/* On Windows, gcc does not align the stack for the vectors that it keeps there. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(WITS_PLAIN_C) && !defined(_WIN32)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

#define UNROLLED _Pragma("GCC unroll 16")

/* Eight results, each all ones or all zeros, as bytes in the order 0 1 4 5 ... 2 3 6 7 ... */
AVX2 static ALWAYS_INLINE __m256i narrow(const __m256d *results)
{
    __m256i words[4];
    UNROLLED for (int i = 0; i < 4; i++) words[i] = _mm256_packs_epi32(
        _mm256_castpd_si256(results[2 * i]), _mm256_castpd_si256(results[2 * i + 1]));
    return _mm256_packs_epi16(_mm256_packs_epi32(words[0], words[1]),
                              _mm256_packs_epi32(words[2], words[3]));
}

AVX2 static ALWAYS_INLINE lanes gather_bits(const __m256d *results)
{
    __m256i in_order = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15));
    __m256i bytes = _mm256_permute4x64_epi64(narrow(results), 0xd8);
    return (uint32_t)_mm256_movemask_epi8(_mm256_shuffle_epi8(bytes, in_order));
}

#define OVER_LANES(x_value, y_value, step)                                                         \
    UNROLLED for (unsigned lane = 0; lane < LANE_COUNT; lane += 4)                                 \
    {                                                                                              \
        __m256d x = (x_value), y = (y_value);                                                      \
        step;                                                                                      \
    }

/* A step that adds `test` to `result`, 32 lanes at a time. */
#define COLLECT(test)                                                                              \
    results[lane / 4 % 8] = (test);                                                                \
    if (lane % 32 == 28)                                                                           \
    result |= gather_bits(results) << (lane - 28)

/* Runs `step` for every fourth `lane`, with `x` and `y` as the operands' values from there. */
#define OVER_VECTORS(step)                                                                         \
    __m256d a_all = _mm256_set1_pd(a.number), b_all = _mm256_set1_pd(b.number);                    \
    if (a.column && b.column) {                                                                    \
        OVER_LANES(_mm256_loadu_pd(a.column + lane), _mm256_loadu_pd(b.column + lane), step)       \
    } else if (a.column) {                                                                         \
        OVER_LANES(_mm256_loadu_pd(a.column + lane), b_all, step)                                  \
    } else if (b.column) {                                                                         \
        OVER_LANES(a_all, _mm256_loadu_pd(b.column + lane), step)                                  \
    } else {                                                                                       \
        OVER_LANES(a_all, b_all, step)                                                             \
    }

#define COMPARE_VECTORS(name, test)                                                                \
    AVX2 static lanes name(operand a, operand b)                                                   \
    {                                                                                              \
        lanes result = 0;                                                                          \
        __m256d results[8];                                                                        \
        OVER_VECTORS(COLLECT(_mm256_cmp_pd(x, y, test)))                                           \
        return result;                                                                             \
    }

#define COMBINE_VECTORS(name, operation)                                                           \
    AVX2 static void name(double *out, operand a, operand b)                                       \
    {                                                                                              \
        OVER_VECTORS(_mm256_storeu_pd(out + lane, operation(x, y)))                                \
    }

/* The instructions give their second operand on a tie or a NaN, which is `x` here. */
AVX2 static inline __m256d vector_least(__m256d x, __m256d y)
{
    return _mm256_blendv_pd(_mm256_min_pd(y, x), y, _mm256_cmp_pd(y, y, _CMP_UNORD_Q));
}

AVX2 static inline __m256d vector_most(__m256d x, __m256d y)
{
    return _mm256_blendv_pd(_mm256_max_pd(y, x), y, _mm256_cmp_pd(y, y, _CMP_UNORD_Q));
}

COMPARE_VECTORS(avx2_less, _CMP_LT_OQ)
COMPARE_VECTORS(avx2_at_most, _CMP_LE_OQ)
COMPARE_VECTORS(avx2_equal, _CMP_EQ_OQ)
COMBINE_VECTORS(avx2_add, _mm256_add_pd)
COMBINE_VECTORS(avx2_subtract, _mm256_sub_pd)
COMBINE_VECTORS(avx2_multiply, _mm256_mul_pd)
COMBINE_VECTORS(avx2_divide, _mm256_div_pd)
COMBINE_VECTORS(avx2_least, vector_least)
COMBINE_VECTORS(avx2_most, vector_most)

AVX2 static lanes avx2_within(const double *column, double least, double most)
{
    lanes result = 0;
    __m256d results[8], low = _mm256_set1_pd(least);
    OVER_LANES(
        _mm256_loadu_pd(column + lane), _mm256_set1_pd(most),
        COLLECT(_mm256_and_pd(_mm256_cmp_pd(x, low, _CMP_GE_OQ), _mm256_cmp_pd(x, y, _CMP_LE_OQ))))
    return result;
}

AVX2 static bool avx2_has_nan(const double *column)
{
    __m256d found = _mm256_setzero_pd();
    UNROLLED for (unsigned lane = 0; lane < LANE_COUNT; lane += 8) found =
        _mm256_or_pd(found, _mm256_cmp_pd(_mm256_loadu_pd(column + lane),
                                          _mm256_loadu_pd(column + lane + 4), _CMP_UNORD_Q));
    return _mm256_movemask_pd(found);
}

/* Puts `update` into the lanes of `set`, with `old` as what is there. A blend looks at sign bits,
 * so each lane's bit is shifted up to there. */
#define UPDATE_LANES(column, update)                                                               \
    __m256i signs =                                                                                \
        _mm256_sllv_epi64(_mm256_set1_epi64x((long long)set), _mm256_set_epi64x(0, 1, 2, 3));      \
    UNROLLED for (int lane = LANE_COUNT - 4; lane >= 0; lane -= 4)                                 \
    {                                                                                              \
        __m256d old = _mm256_loadu_pd((column) + lane);                                            \
        _mm256_storeu_pd((column) + lane,                                                          \
                         _mm256_blendv_pd(old, update, _mm256_castsi256_pd(signs)));               \
        signs = _mm256_slli_epi64(signs, 4);                                                       \
    }

AVX2 static void avx2_store(double *out, const double *from, lanes set)
{
    __m256d zero = _mm256_setzero_pd();
    if (set == ALL_LANES) {
        OVER_LANES(_mm256_loadu_pd(from + lane), zero,
                   _mm256_storeu_pd(out + lane, _mm256_add_pd(x, y)))
        return;
    }
    UPDATE_LANES(out, _mm256_add_pd(_mm256_loadu_pd(from + lane), zero))
}

AVX2 static void avx2_increase(double *column, double amount, lanes set)
{
    UPDATE_LANES(column, _mm256_add_pd(old, _mm256_set1_pd(amount)))
}

/* ---- Scores ---- */

typedef __m256d reals;

#define FORM AVX2 static ALWAYS_INLINE
#define all _mm256_set1_pd
#define lesser _mm256_min_pd
#define greater _mm256_max_pd
#define if_at_least(a, b, x, y) _mm256_blendv_pd(y, x, _mm256_cmp_pd(a, b, _CMP_GE_OQ))
#define bits_as_exponent(a) _mm256_castsi256_pd(_mm256_slli_epi64(_mm256_castpd_si256(a), 52))

#include "base/curve_forms.h"

/* Up to this many lanes are quicker one at a time. */
enum { FEW_LANES = 6 };

FORM lanes weigh_by_shape(double *scores, const curve *by, curve_shape shape, const double *inputs)
{
    const curve own = *by;
    for (unsigned lane = 0; lane < LANE_COUNT; lane += 4) {
        reals factor = form_result(&own, shape, form_place(&own, _mm256_loadu_pd(inputs + lane)));
        _mm256_storeu_pd(scores + lane, form_cut(_mm256_loadu_pd(scores + lane) * factor));
    }
    return avx2_less((operand){.number = 0}, (operand){scores});
}

AVX2 static lanes avx2_weigh(double *scores, const curve *by, const double *inputs, lanes set)
{
    switch (bits_count(set) > FEW_LANES ? by->shape : CURVE_POWER) {
    case CURVE_LINEAR:
        return set & weigh_by_shape(scores, by, CURVE_LINEAR, inputs);
    case CURVE_SQUARE:
        return set & weigh_by_shape(scores, by, CURVE_SQUARE, inputs);
    case CURVE_LOGISTIC:
        return set & weigh_by_shape(scores, by, CURVE_LOGISTIC, inputs);
    case CURVE_STEP:
        return set & weigh_by_shape(scores, by, CURVE_STEP, inputs);
    case CURVE_POINTS:
        return set & weigh_by_shape(scores, by, CURVE_POINTS, inputs);
    default:
        return portable_kernels.weigh(scores, by, inputs, set);
    }
}

AVX2 static void avx2_compensate(double *out, const double *scores, double count, lanes set){
    UPDATE_LANES(out, form_compensated(_mm256_loadu_pd(scores + lane), count))}

AVX2 static lanes avx2_outbid(double *best, const double *bids, lanes set)
{
    set &= avx2_less((operand){best}, (operand){bids});
    if (set) {
        UPDATE_LANES(best, _mm256_loadu_pd(bids + lane))
    }
    return set;
}

static const lane_kernels avx2_kernels = {
    .name = "avx2",
    .compare = {avx2_less, avx2_at_most, avx2_equal},
    .combine = {avx2_add, avx2_subtract, avx2_multiply, avx2_divide, avx2_least, avx2_most},
    .within = avx2_within,
    .has_nan = avx2_has_nan,
    .store = avx2_store,
    .increase = avx2_increase,
    .weigh = avx2_weigh,
    .compensate = avx2_compensate,
    .outbid = avx2_outbid,
};

const lane_kernels *best_kernels(void)
{
    return __builtin_cpu_supports("avx2") ? &avx2_kernels : &portable_kernels;
}

#else

const lane_kernels *best_kernels(void)
{
    return &portable_kernels;
}

#endif
