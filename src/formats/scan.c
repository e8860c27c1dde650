#include "formats/scan.h"

#include <string.h>

bool scan_is_utf16(source_file file)
{
    const unsigned char *b = (const unsigned char *)file.bytes;
    return file.length >= 2 && ((b[0] == 0xFF && b[1] == 0xFE) || (b[0] == 0xFE && b[1] == 0xFF) ||
                                (b[0] == 0) != (b[1] == 0));
}

size_t scan_blank(const char *at, const char *end)
{
    static const char *const wide[] = {"\xEF\xBB\xBF", "\xC2\xA0", "\xE2\x80\x8B"};
    unsigned char c = (unsigned char)*at;
    if (c < 0x80)
        return c == ' ' || (c >= '\t' && c <= '\r') || c == 0x1A;
    for (size_t i = 0; i < COUNT_OF(wide); i++) {
        size_t length = strlen(wide[i]);
        if ((size_t)(end - at) >= length && memcmp(at, wide[i], length) == 0)
            return length;
    }
    return 0;
}

/* Digits and powers of ten are exact in a double, so up to 15 digits are rounded only once. */
bool scan_number(const char *string, double *value)
{
    const char *at = string;
    bool negative = *at == '-', point = false, any = false;
    double digits = 0, scale = 1;
    int power = 0, exponent = 0;
    for (at += negative || *at == '+'; scan_is_digit(*at) || (*at == '.' && !point); at++) {
        if (*at == '.') {
            point = true;
            continue;
        }
        any = true;
        if (!point || (digits < 1e17 && power > -300)) {
            digits = digits * 10 + (*at - '0');
            power -= point;
        }
    }
    if (*at == 'e' && scan_is_digit(at[1 + (at[1] == '-' || at[1] == '+')])) {
        int sign = at[1] == '-' ? -1 : 1;
        for (at += scan_is_digit(at[1]) ? 1 : 2; scan_is_digit(*at) && exponent < 100; at++)
            exponent = exponent * 10 + (*at - '0');
        power += sign * exponent;
    }
    for (int i = 0; i < (power < 0 ? -power : power); i++)
        scale *= 10;
    *value = (negative ? 0 - digits : digits);
    *value = power < 0 || digits == 0 ? *value / scale : *value * scale;
    return any && *at == '\0';
}
