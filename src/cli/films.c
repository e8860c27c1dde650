#include "cli/films.h"

#include "base/file.h"
#include "cli/clock.h"
#include "cli/modules.h"
#include "cli/recordings.h"
#include "inspect/film.h"
#include "inspect/profile_trace.h"
#include "serve/page.h"

#ifdef HAVE_ZLIB
#include <zlib.h>
#endif

#define PAGE "wits.page"

/* A page that is being written. Its user value is what it films. */
typedef struct {
    film *film;
    player *game; /* a C host's replay, or NULL */
    memory mem;
    text out, trace;
} page;

#ifdef HAVE_ZLIB
#define SQUEEZE squeeze
enum { SQUEEZE_LEVEL = 3 };

static bool squeeze(void *user, const char *bytes, size_t size, text *into)
{
    uLongf room = compressBound((uLong)size), length = room;
    Bytef *made = memory_resize(into->mem, NULL, 0, room);
    bool done =
        made && compress2(made, &length, (const Bytef *)bytes, (uLong)size, SQUEEZE_LEVEL) == Z_OK;
    if (done)
        text_add_bytes(into, (const char *)made, length);
    memory_free(into->mem, made, room);
    return done;
}
#else
#define SQUEEZE NULL
#endif

/* A game's recording has its scripts, and no file that it names is read. */
static bool read_source(void *user, const char *path, text *into)
{
    const page *self = user;
    return self->game ? player_source(self->game, path, into) : file_read(into, path);
}

static page *self_page(lua_State *L)
{
    page *self = luaL_checkudata(L, 1, PAGE);
    luaL_argcheck(L, self->film, 1, "it is closed");
    return self;
}

static int begin(lua_State *L)
{
    player *game = to_game(L, 1);
    world *w = game ? game->world : check_world(L, 1);
    const char *title = luaL_checkstring(L, 2);
    name_first_script(L, w, 3);
    page *self = lua_newuserdatauv(L, sizeof *self, 1);
    *self = (page){NULL, game, memory_make(NULL, NULL), {&self->mem}, {&self->mem}};
    luaL_setmetatable(L, PAGE);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    text_add_bytes(&self->out, inspector_page.before, inspector_page.before_size);
    self->film =
        film_begin(w, &(film_def){title, .user = self, .read = read_source, .squeeze = SQUEEZE});
    if (!self->film || !profile_start(w, monotonic_clock, NULL))
        raise_no_memory(L);
    return 1;
}

static int page_shoot(lua_State *L)
{
    page *self = self_page(L);
    if (!film_shoot(self->film, (uint64_t)luaL_checkinteger(L, 2)) ||
        !film_pack(self->film, false, &self->out))
        raise_no_memory(L);
    return 0;
}

static int page_add_error(lua_State *L)
{
    film_add_error(self_page(L)->film, luaL_checkstring(L, 2), luaL_checkstring(L, 3),
                   luaL_optstring(L, 4, ""));
    return 0;
}

static bool add_profile(page *self, const profile *taken, const char *title)
{
    for (uint32_t i = 0; i < taken->parts.count; i++)
        if (taken->parts.items[i]->label.where)
            film_add_source(self->film, taken->parts.items[i]->label.where);
    if (!profile_write_trace(taken, title, PROFILE_PAGE_SLICES, &self->trace))
        return false;
    film_note(self->film, "profile", self->trace.bytes, self->trace.length);
    return true;
}

static int page_finish(lua_State *L)
{
    page *self = self_page(L);
    const world *w = film_world(self->film);
    bool whole = (!w || !w->profile || add_profile(self, w->profile, luaL_checkstring(L, 2))) &&
                 film_pack(self->film, true, &self->out);
    text_add_bytes(&self->out, inspector_page.after, inspector_page.after_size);
    if (!whole || self->out.cut)
        raise_no_memory(L);
    lua_pushlstring(L, self->out.bytes, self->out.length);
    return 1;
}

static int page_close(lua_State *L)
{
    page *self = luaL_checkudata(L, 1, PAGE);
    film_free(self->film);
    self->film = NULL;
    text_free(&self->out);
    text_free(&self->trace);
    return 0;
}

int open_films(lua_State *L)
{
    static const luaL_Reg methods[] = {{"shoot", page_shoot},   {"add_error", page_add_error},
                                       {"finish", page_finish}, {"__close", page_close},
                                       {"__gc", page_close},    {NULL, NULL}};
    static const luaL_Reg functions[] = {{"begin", begin}, {NULL, NULL}};
    define_class(L, PAGE, methods);
    luaL_newlib(L, functions);
#ifdef HAVE_ZLIB
    set_flag(L, "compresses", true);
#endif
    return 1;
}
