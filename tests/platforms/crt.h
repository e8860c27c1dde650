/* Stands in for each of Microsoft's C headers when `scripts/lint msvc` parses the library. A
 * function belongs here only if Microsoft's C library has it. */
#ifndef WITS_TESTS_CRT_H
#define WITS_TESTS_CRT_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* <errno.h>, <intrin.h>, <inttypes.h>, <io.h>, <locale.h>, <sys/stat.h> */
#define errno (*_errno())
#define EINVAL 22
#define ERANGE 34
#define ENOTSUP 129
#define PRId32 "d"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 "lld"
#define PRIu64 "llu"
#define PRIx64 "llx"
#define LC_ALL 0
#define _ENABLE_PER_THREAD_LOCALE 1
#define S_IFMT 0xF000
#define S_IFREG 0x8000
struct stat {
    unsigned short st_mode;
};
int *_errno(void), _commit(int), _configthreadlocale(int), stat(const char *, struct stat *);
long _InterlockedExchange(volatile long *, long);
char *setlocale(int, const char *);

/* <ctype.h> */
int isalnum(int), isalpha(int), iscntrl(int), isdigit(int), isgraph(int), islower(int);
int ispunct(int), isspace(int), isupper(int), isxdigit(int), tolower(int), toupper(int);

/* <math.h>, which has no M_PI */
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VAL __builtin_huge_val()
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define signbit __builtin_signbit
double ceil(double), fabs(double), floor(double), nearbyint(double), rint(double), round(double);
double sqrt(double), trunc(double), frexp(double, int *), ldexp(double, int);
double copysign(double, double), fmax(double, double), fmin(double, double), fmod(double, double);
double nextafter(double, double);
float fabsf(float), fmaxf(float, float), fminf(float, float), sqrtf(float);

/* <stdio.h> */
#define BUFSIZ 512
#define EOF (-1)
typedef struct _iobuf FILE;
FILE *fopen(const char *, const char *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *);
int fclose(FILE *), feof(FILE *), ferror(FILE *), fflush(FILE *), _fileno(FILE *);
int snprintf(char *, size_t, const char *, ...), vsnprintf(char *, size_t, const char *, va_list);

/* <stdlib.h>, which takes the names min and max */
#define _MAX_PATH 260
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define min(a, b) (((a) < (b)) ? (a) : (b))
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), free(void *);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
char *_fullpath(char *, const char *, size_t);
double strtod(const char *, char **);
int abs(int);
long strtol(const char *, char **, int);
long long llabs(long long);

/* <string.h> */
void *memchr(const void *, int, size_t), *memset(void *, int, size_t);
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
int memcmp(const void *, const void *, size_t);
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
char *strchr(const char *, int), *strrchr(const char *, int), *strerror(int);
char *strpbrk(const char *, const char *), *strstr(const char *, const char *);
size_t strlen(const char *), strcspn(const char *, const char *);
size_t strspn(const char *, const char *);

#endif
