/* A host that is built against the installed libwits-inspect. */
#include <wits/inspect.h>

#include <string.h>

int main(void)
{
    wits_world_def def = wits_default_world_def();
    wits_world *world;
    wits_inspector *inspector;
    if (wits_world_create(&def, &world) != WITS_OK)
        return 1;
    bool sound = wits_inspector_open(world, 0, &inspector) == WITS_OK &&
                 strstr(wits_inspector_address(inspector), "http://127.0.0.1:") &&
                 wits_inspector_serve(inspector) && wits_tick(world, 1) == WITS_OK;
    wits_inspector_close(inspector);
    wits_world_destroy(world);
    return sound ? 0 : 1;
}
