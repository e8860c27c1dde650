// A game that has a Lua state of its own. Wits attaches to it, so the game's scripts, its bindings
// and the brains all share agents, with no glue between them.
#include <lua.hpp>
#include <wits/lua.h>

#include <cstdio>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

namespace
{

class Stall
{
  public:
    int sell(const std::string &item)
    {
        auto found = shelf.find(item);
        if (found == shelf.end() || found->second.count == 0)
            throw std::runtime_error("there is no " + item + " left");
        found->second.count--;
        return found->second.price;
    }

  private:
    struct Goods {
        int count, price;
    };
    std::map<std::string, Goods> shelf{{"bread", {1, 2}}, {"cheese", {4, 3}}};
};

class Game
{
  public:
    Game()
    {
        if (!lua)
            throw std::bad_alloc();
        lua_State *L = lua.get();
        luaL_openlibs(L);

        wits_world_def def = wits_default_world_def(); // with no log, a script's error is a status
        wits_world *made = nullptr;
        if (wits_world_attach(&def, L, &made) != WITS_OK)
            throw std::runtime_error("Wits cannot attach to this Lua state");
        world.reset(made);
        check(wits_provide_function(made, "sell", sell, this));

        check(wits_push_world(made, L));
        lua_setglobal(L, "world");
        lua_pushlightuserdata(L, made);
        lua_pushcclosure(L, say, 1);
        lua_setglobal(L, "say");
    }

    void run(const char *script)
    {
        check_lua(luaL_loadfile(lua.get(), script));
        check_lua(lua_pcall(lua.get(), 0, 0, 0));
    }

    // Ticks, and hands what agents emit to the game's script: "bought" goes to on_bought.
    void update(double dt)
    {
        lua_State *L = lua.get();
        check(wits_tick(world.get(), dt));
        while (const wits_event *event = wits_next_event(world.get())) {
            push_function("on_" + std::string(event->name));
            check(wits_push_agent(world.get(), L, event->agent));
            bool text = event->payload.type == WITS_STRING;
            lua_pushstring(L, text ? event->payload.as.string : nullptr);
            check_lua(lua_pcall(L, 2, 0, 0));
        }
    }

    // The Lua state is the game's, and outlives the world.
    void close()
    {
        world.reset();
        push_function("on_closing");
        check_lua(lua_pcall(lua.get(), 0, 0, 0));
    }

  private:
    // wits.game.sell(item). No exception may pass through Wits, so it becomes the script's error.
    static bool sell(wits_world *, void *user, const wits_value *args, size_t count,
                     wits_value *result)
    {
        Game &game = *static_cast<Game *>(user);
        try {
            if (count != 1 || args[0].type != WITS_STRING)
                throw std::invalid_argument("it takes the name of an item");
            result->as.integer = game.stall.sell(args[0].as.string);
            result->type = WITS_INTEGER;
            return true;
        } catch (const std::exception &error) {
            std::snprintf(game.refusal, sizeof game.refusal, "%s", error.what());
            result->as.string = game.refusal; // it must outlive the return
            result->type = WITS_STRING;
            return false;
        }
    }

    // say(agent, text): an ordinary Lua binding, which takes an agent. A Lua error skips
    // destructors, so it holds nothing that has one.
    static int say(lua_State *L)
    {
        auto *world = static_cast<wits_world *>(lua_touserdata(L, lua_upvalueindex(1)));
        luaL_argexpected(L, wits_to_agent(world, L, 1), 1, "a living agent");
        const char *text = luaL_checkstring(L, 2);
        lua_getfield(L, 1, "name");
        std::printf("%.1f s  %s: %s\n", wits_now(world), luaL_tolstring(L, -1, nullptr), text);
        return 0;
    }

    void push_function(const std::string &name) const
    {
        if (lua_getglobal(lua.get(), name.c_str()) != LUA_TFUNCTION)
            throw std::runtime_error("the game's script has no function " + name);
    }

    void check(wits_status status) const
    {
        if (status != WITS_OK)
            throw std::runtime_error(wits_last_error(world.get()));
    }

    void check_lua(int status) const
    {
        if (status != LUA_OK)
            throw std::runtime_error(luaL_tolstring(lua.get(), -1, nullptr));
    }

    // Members are destroyed last to first: the world goes before what its scripts use.
    Stall stall;
    char refusal[256] = "";
    std::unique_ptr<lua_State, decltype(&lua_close)> lua{luaL_newstate(), lua_close};
    std::unique_ptr<wits_world, decltype(&wits_world_destroy)> world{nullptr, wits_world_destroy};
};

} // namespace

int main()
{
    try {
        Game game;
        game.run("quest.lua");
        for (int frame = 0; frame < 8; frame++)
            game.update(0.5);
        game.close();
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "attach: %s\n", error.what());
        return 1;
    }
}
