/* The sandbox's string.find, match, gmatch and gsub. No hook runs inside Lua's matcher, which may
 * backtrack for hours. So each search is first rehearsed here, in the same order and at the expense
 * of the instruction budget, and then left to the stock function, whose results and errors stand.
 * A rehearsal gives up at a mistake in the pattern, which the stock function then reaches too. */
#include "bind/sandbox.h"

#include <ctype.h>
#include <string.h>

enum { SUBJECT = 1, PATTERN };

/* A step looks at about one byte. Lua's own limits are the same as the last two. */
enum { STEPS_AN_INSTRUCTION = 4, STEPS_A_PAYMENT = 1024, CAPTURE_LIMIT = 32, CHOICE_LIMIT = 200 };

typedef const unsigned char *cursor;

typedef struct {
    lua_State *lua;
    cursor begin, end;           /* of the subject */
    cursor pattern, pattern_end; /* both strings have a zero byte at their end */
    size_t unpaid;               /* steps */
    bool malformed;
    cursor match_end;
    struct {
        cursor begin, end; /* with no end, it is a position */
    } captures[CAPTURE_LIMIT];
} rehearsal;

/* How far one attempt has come. Going back to a choice is going back to a copy of this. */
typedef struct {
    cursor at, item;
    uint32_t open; /* a bit for each capture that has begun and not ended */
    int capture_count, choices;
} attempt;

static void pay(rehearsal *r)
{
    size_t steps = r->unpaid;
    r->unpaid = 0;
    bind_charge(r->lua, steps / STEPS_AN_INSTRUCTION);
}

static void spend(rehearsal *r, size_t steps)
{
    r->unpaid += steps;
    if (r->unpaid >= STEPS_A_PAYMENT)
        pay(r);
}

static bool give_up(rehearsal *r)
{
    r->malformed = true;
    return false;
}

/* ---- Items that stand for one byte ---- */

static bool in_class(int byte, int name)
{
    static const char names[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *known = memchr(names, tolower(name), sizeof names - 1);
    if (!known && tolower(name) != 'z')
        return byte == name;
    bool inside = known ? tests[known - names](byte) != 0 : byte == 0;
    return inside != (isupper(name) != 0);
}

/* `last` is the closing bracket. */
static bool in_set(int byte, cursor set, cursor last)
{
    bool negated = set[1] == '^', inside = false;
    for (cursor part = set + 1 + negated; part < last && !inside;) {
        size_t length = *part == '%' ? 2 : part[1] == '-' && part + 2 < last ? 3 : 1;
        inside = length == 2 ? in_class(byte, part[1]) : *part <= byte && byte <= part[length - 1];
        part += length;
    }
    return inside != negated;
}

/* NULL if the pattern ends first. */
static cursor end_of_item(const rehearsal *r, cursor item)
{
    if (*item != '[') {
        cursor after = item + (*item == '%' ? 2 : 1);
        return after <= r->pattern_end ? after : NULL;
    }
    for (cursor part = item + 1 + (item[1] == '^'); part < r->pattern_end;) {
        part += *part == '%' && part + 1 < r->pattern_end ? 2 : 1;
        if (*part == ']')
            return part + 1;
    }
    return NULL;
}

static bool accepts(rehearsal *r, cursor item, cursor after, cursor at)
{
    spend(r, (size_t)(after - item));
    if (at == r->end)
        return false;
    return *item == '['   ? in_set(*at, item, after - 1)
           : *item == '%' ? in_class(*at, item[1])
                          : *item == '.' || *item == *at;
}

/* ---- Items that leave no choice. Each moves the attempt on, or is false. ---- */

static bool open_capture(rehearsal *r, attempt *a)
{
    if (a->capture_count == CAPTURE_LIMIT)
        return give_up(r);
    bool is_position = a->item[1] == ')';
    r->captures[a->capture_count].begin = a->at;
    r->captures[a->capture_count].end = NULL;
    a->open |= (uint32_t)!is_position << a->capture_count++;
    a->item += 1 + is_position;
    return true;
}

static bool close_capture(rehearsal *r, attempt *a)
{
    if (!a->open)
        return give_up(r);
    int innermost = a->capture_count - 1;
    while (!(a->open >> innermost & 1))
        innermost--;
    r->captures[innermost].end = a->at;
    a->open &= ~((uint32_t)1 << innermost);
    a->item++;
    return true;
}

static size_t common_length(rehearsal *r, cursor at, cursor wanted, size_t length)
{
    size_t same = 0;
    while (same < length && at + same < r->end && at[same] == wanted[same])
        same++;
    spend(r, same);
    return same;
}

static bool repeat_capture(rehearsal *r, attempt *a)
{
    int index = a->item[1] - '1';
    if (index < 0 || index >= a->capture_count || a->open >> index & 1)
        return give_up(r);
    if (!r->captures[index].end)
        return false;
    size_t length = (size_t)(r->captures[index].end - r->captures[index].begin);
    size_t same = common_length(r, a->at, r->captures[index].begin, length);
    a->at += same;
    a->item += 2;
    return same == length;
}

static bool pass_balanced(rehearsal *r, attempt *a)
{
    if (r->pattern_end - a->item < 4)
        return give_up(r);
    int opener = a->item[2], closer = a->item[3];
    if (a->at == r->end || *a->at != opener)
        return false;
    size_t depth = 1;
    for (a->at++; depth && a->at < r->end; a->at++) {
        depth = *a->at == closer ? depth - 1 : depth + (*a->at == opener);
        spend(r, 1);
    }
    a->item += 4;
    return !depth;
}

static bool pass_frontier(rehearsal *r, attempt *a)
{
    cursor set = a->item + 2, after = *set == '[' ? end_of_item(r, set) : NULL;
    if (!after)
        return give_up(r);
    spend(r, (size_t)(after - set));
    a->item = after;
    return !in_set(a->at > r->begin ? a->at[-1] : 0, set, after - 1) &&
           in_set(*a->at, set, after - 1);
}

static bool pass_end(rehearsal *r, attempt *a)
{
    a->item++;
    return a->at == r->end;
}

typedef bool item_rule(rehearsal *r, attempt *a);

/* NULL for an item that stands for one byte. */
static item_rule *rule_of(const rehearsal *r, cursor item)
{
    if (*item == '%')
        return item[1] == 'b'     ? pass_balanced
               : item[1] == 'f'   ? pass_frontier
               : isdigit(item[1]) ? repeat_capture
                                  : NULL;
    return *item == '('                                 ? open_capture
           : *item == ')'                               ? close_capture
           : *item == '$' && item + 1 == r->pattern_end ? pass_end
                                                        : NULL;
}

/* ---- Backtracking. These say whether the rest of the pattern matches. ---- */

static bool follow(rehearsal *r, attempt a);

/* The item accepts the next byte, and `after` is its "*", "+" or "-". */
static bool choose_count(rehearsal *r, attempt a, cursor after)
{
    attempt rest = a;
    rest.item = after + 1;
    rest.choices++;
    bool greedy = *after != '-';
    while (greedy && accepts(r, a.item, after, rest.at))
        rest.at++;
    for (cursor least = a.at + (*after == '+');; rest.at += greedy ? -1 : 1) {
        bool found = follow(r, rest);
        if (found || r->malformed ||
            (greedy ? rest.at == least : !accepts(r, a.item, after, rest.at)))
            return found;
    }
}

static bool follow(rehearsal *r, attempt a)
{
    spend(r, 1);
    r->malformed |= a.choices >= CHOICE_LIMIT;
    while (a.item < r->pattern_end && !r->malformed) {
        item_rule *rule = rule_of(r, a.item);
        if (rule) {
            spend(r, 1);
            if (!rule(r, &a))
                return false;
            continue;
        }
        cursor after = end_of_item(r, a.item);
        if (!after)
            return give_up(r);
        if (!accepts(r, a.item, after, a.at)) {
            if (*after != '*' && *after != '-' && *after != '?')
                return false;
            a.item = after + 1;
        } else if (*after == '*' || *after == '+' || *after == '-') {
            return choose_count(r, a, after);
        } else if (*after == '?') {
            a.item = after + 1;
            if (follow(r, (attempt){a.at + 1, a.item, a.open, a.capture_count, a.choices + 1}))
                return true;
        } else {
            a.item = after;
            a.at++;
        }
    }
    r->match_end = a.at;
    return !r->malformed;
}

/* The end of the first match from `from` on that does not end at `last`. */
static cursor search(rehearsal *r, cursor from, cursor last, bool anchored)
{
    for (cursor at = from;; at++) {
        if (follow(r, (attempt){at, r->pattern + anchored}) && r->match_end != last)
            return r->match_end;
        if (anchored || r->malformed || at == r->end)
            return NULL;
    }
}

static void search_plainly(rehearsal *r, cursor from)
{
    size_t length = (size_t)(r->pattern_end - r->pattern);
    while (length && length <= (size_t)(r->end - from)) {
        cursor first = memchr(from, *r->pattern, (size_t)(r->end - from));
        spend(r, (size_t)((first ? first : r->end) - from) * STEPS_AN_INSTRUCTION /
                     SANDBOX_BYTES_AN_INSTRUCTION);
        if (!first || common_length(r, first, r->pattern, length) == length)
            return;
        from = first + 1;
    }
}

/* ---- The functions ---- */

/* False if there is no budget to pay. */
static bool begin_rehearsal(rehearsal *r, lua_State *L, int subject, int pattern)
{
    size_t length;
    r->lua = L;
    r->unpaid = 0;
    r->malformed = false;
    r->begin = (cursor)luaL_checklstring(L, subject, &length);
    r->end = r->begin + length;
    r->pattern = (cursor)luaL_checklstring(L, pattern, &length);
    r->pattern_end = r->pattern + length;
    const world *w = runtime_of(L)->current;
    return w && handle_of(w)->hook_step;
}

/* Where the third argument says to start; NULL beyond the end. */
static cursor start_of(const rehearsal *r)
{
    lua_Integer length = r->end - r->begin, position = luaL_optinteger(r->lua, 3, 1);
    if (position < 0)
        position = position < -length ? 1 : length + position + 1;
    return position > length + 1 ? NULL : r->begin + (position ? position - 1 : 0);
}

static bool is_plain(rehearsal *r)
{
    static const char specials[] = "^$*+?.([%-";
    cursor each = r->pattern;
    while (each < r->pattern_end && !memchr(specials, *each, sizeof specials - 1))
        each++;
    spend(r, (size_t)(each - r->pattern));
    return each == r->pattern_end;
}

static int search_once(lua_State *L, bool may_be_plain)
{
    rehearsal r;
    cursor from = begin_rehearsal(&r, L, SUBJECT, PATTERN) ? start_of(&r) : NULL;
    if (from && may_be_plain && (lua_toboolean(L, 4) || is_plain(&r)))
        search_plainly(&r, from);
    else if (from)
        search(&r, from, NULL, *r.pattern == '^');
    pay(&r);
    return sandbox_stock(L);
}

static int string_find(lua_State *L)
{
    return search_once(L, true);
}

static int string_match(lua_State *L)
{
    return search_once(L, false);
}

static int string_gsub(lua_State *L)
{
    rehearsal r;
    bool budgeted = begin_rehearsal(&r, L, SUBJECT, PATTERN), anchored = *r.pattern == '^';
    lua_Integer left = luaL_optinteger(L, 4, LUA_MAXINTEGER);
    size_t replacement = lua_type(L, 3) == LUA_TSTRING ? lua_rawlen(L, 3) : 0;
    cursor from = r.begin, last = NULL;
    for (; budgeted && left > 0; left = anchored ? 0 : left - 1) {
        if (!(from = last = search(&r, from, last, anchored)))
            break;
        spend(&r, replacement);
    }
    pay(&r);
    return sandbox_stock(L);
}

/* The upvalues of gmatch's iterator. The start is an offset in the subject, or -1 beyond it. */
enum { OF_SUBJECT = 1, OF_PATTERN, OF_STOCK, OF_START, OF_HAS_MATCHED };

static int next_match(lua_State *L)
{
    rehearsal r;
    begin_rehearsal(&r, L, lua_upvalueindex(OF_SUBJECT), lua_upvalueindex(OF_PATTERN));
    lua_Integer start = lua_tointeger(L, lua_upvalueindex(OF_START));
    cursor last = lua_toboolean(L, lua_upvalueindex(OF_HAS_MATCHED)) ? r.begin + start : NULL;
    cursor found = start < 0 ? NULL : search(&r, r.begin + start, last, false);
    pay(&r);
    lua_settop(L, 0);
    lua_pushvalue(L, lua_upvalueindex(OF_STOCK));
    lua_call(L, 0, LUA_MULTRET);
    if (found) {
        luaL_checkstack(L, 1, NULL);
        lua_pushinteger(L, found - r.begin);
        lua_replace(L, lua_upvalueindex(OF_START));
        lua_pushboolean(L, true);
        lua_replace(L, lua_upvalueindex(OF_HAS_MATCHED));
    }
    return lua_gettop(L);
}

static int string_gmatch(lua_State *L)
{
    rehearsal r;
    if (!begin_rehearsal(&r, L, SUBJECT, PATTERN))
        return sandbox_stock(L);
    cursor from = start_of(&r);
    lua_pushvalue(L, lua_upvalueindex(1));
    for (int i = 1; i <= 2; i++)
        lua_pushvalue(L, i);
    lua_pushinteger(L, (from ? from : r.end + 1) - r.begin + 1);
    lua_call(L, 3, 1);
    lua_insert(L, OF_STOCK);
    lua_settop(L, OF_STOCK);
    lua_pushinteger(L, from ? from - r.begin : -1);
    lua_pushboolean(L, false);
    lua_pushcclosure(L, next_match, OF_HAS_MATCHED);
    return 1;
}

const luaL_Reg sandbox_pattern_functions[] = {
    {"find", string_find},
    {"match", string_match},
    {"gmatch", string_gmatch},
    {"gsub", string_gsub},
    {NULL, NULL},
};
