#include "inspect/cast.h"

#include "base/file.h"
#include "base/hash.h"
#include "core/describe.h"

/* ---- Details ---- */

static pen *pen_for(details *d, const char *name)
{
    pen *p = ((details_pen *)d)->pen;
    return name ? pen_key(p, name) : p;
}

static void put_detail(details *d, const char *name, const value *of)
{
    pen_value(pen_for(d, name), ((details_pen *)d)->world, of);
}

static void put_detail_text(details *d, const char *name, const char *bytes, size_t length)
{
    pen_words(pen_for(d, name), bytes, length);
}

static void put_detail_arguments(details *d, const char *name, script_args args)
{
    world *w = ((details_pen *)d)->world;
    w->script->describe_arguments(w, args, pen_for(d, name));
}

static void open_detail(details *d, const char *name, bool is_list)
{
    pen_open(pen_for(d, name), is_list ? '[' : '{');
}

static void close_detail(details *d, bool is_list)
{
    pen_close(pen_for(d, NULL), is_list ? ']' : '}');
}

details *cast_details(cast *all, pen *with)
{
    all->writer.pen = with;
    return &all->writer.details;
}

/* ---- Programs ---- */

void cast_begin(cast *all, encoder *e, world *w)
{
    details writer = {put_detail, put_detail_text, put_detail_arguments, open_detail, close_detail};
    *all = (cast){e, .writer = {writer, NULL, w}};
    all->description.mem = all->path.mem = all->source.mem = &e->mem;
    all->writer.details.words.mem = &e->mem;
}

void cast_release(cast *all)
{
    memory *mem = &all->encoder->mem;
    uint32_t cursor = 0;
    for (known_program *each; (each = map_next(&all->programs, &cursor));) {
        program_drop(each->program);
        map_free(mem, &each->positions);
        memory_free(mem, each, sizeof *each);
    }
    map_free(mem, &all->programs);
}

void cast_free(cast *all)
{
    memory *mem = &all->encoder->mem;
    cast_release(all);
    map_free(mem, &all->descriptions);
    map_free(mem, &all->mounts);
    map_free(mem, &all->files);
    map_free(mem, &all->sources);
    array_free(mem, &all->parents);
    text *texts[] = {&all->description, &all->path, &all->source, &all->writer.details.words};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
}

/* The start of a path that Lua has cut is sought in that of the world's first script. */
static bool find_source(cast *all, const char *file, size_t length)
{
    const film_def *def = &all->encoder->def;
    const text *script = &all->writer.world->first_script;
    bool is_cut = strncmp(file, "...", 3) == 0;
    size_t dots = is_cut ? 3 : 0;
    for (size_t start = is_cut ? script->length + 1 : 1; start-- > 0;) {
        text_clear(&all->path);
        text_add_bytes(&all->path, text_string(script), start);
        text_add_bytes(&all->path, file + dots, length - dots);
        const char *path = text_string(&all->path);
        if (!encoder_check(all->encoder, !all->path.cut))
            return false;
        if (def->read ? def->read(def->user, path, &all->source) : file_read(&all->source, path))
            return true;
    }
    return false;
}

void cast_add_source(cast *all, const char *where)
{
    encoder *e = all->encoder;
    const char *colon = strrchr(where, ':');
    size_t length = colon ? (size_t)(colon - where) : 0;
    uint64_t hash = hash_bytes(0, where, length);
    if (!length || numbered(&all->files, hash))
        return;
    number_as(e, &all->files, hash, 1);
    if (!find_source(all, where, length))
        return;
    hash = hash_bytes(hash, all->source.bytes, all->source.length);
    if (!numbered(&all->sources, hash)) {
        number_as(e, &all->sources, hash, 1);
        pen line = index_begin(e, "source");
        pen_bytes(&line, where, length);
        pen_bytes(&line, text_string(&all->source), all->source.length);
        index_end(&line);
    }
}

static void describe_act(cast *all, pen *p, known_program *in, const node *n)
{
    number_as(all->encoder, &in->positions, n->bits_offset + 1, in->positions.count + 1);
    cast_add_source(all, n->where);
    text_clear(&all->path);
    node_path(n, &all->path);
    encoder_check(all->encoder, !all->path.cut);
    pen_open(p, '{');
    pen_string(pen_key(p, "kind"), n->kind->name);
    pen_string(pen_key(p, "name"), n->name ? n->name->bytes : NULL);
    pen_string(pen_key(p, "path"), text_string(&all->path));
    pen_string(pen_key(p, "where"), n->where);
    pen_boolean(pen_key(p, "standsIn"), node_stands_in(n));
    pen_boolean(pen_key(p, "part"), n->traits & ACT_PART);
    pen_open(pen_key(p, "details"), '{');
    act_describe(cast_details(all, p), n);
    pen_close(p, '}');
    pen_open(pen_key(p, "children"), '[');
    for (uint32_t i = 0; i < n->child_count; i++)
        describe_act(all, p, in, &n->children[i]);
    pen_close(p, ']');
    pen_close(p, '}');
}

static const known_program *know(cast *all, const program *of)
{
    encoder *e = all->encoder;
    known_program *known = map_get(&all->programs, map_address(of));
    if (known)
        return known;
    known = map_add(&e->mem, &all->programs, map_address(of), sizeof *known);
    if (!encoder_check(e, known))
        return NULL;
    known->program = program_hold(of->root->program);
    if (of->wide) /* it may come from a reload, which has changed its files */
        map_free(&e->mem, &all->files);
    text_clear(&all->description);
    describe_act(all, &(pen){&all->description}, known, of->root);
    encoder_check(e, !all->description.cut);
    uint64_t hash = hash_bytes(0, all->description.bytes, all->description.length);
    if (!(known->number = numbered(&all->descriptions, hash))) {
        number_as(e, &all->descriptions, hash, known->number = all->descriptions.count + 1);
        pen line = index_begin(e, "program");
        pen_json(&line, text_string(&all->description), all->description.length);
        index_end(&line);
    }
    return known;
}

static void add_parents(cast *all, const node *n, uint32_t parent)
{
    encoder_check(all->encoder, array_push(&all->encoder->mem, &all->parents, parent));
    uint32_t act = all->parents.count;
    for (uint32_t i = 0; i < n->child_count; i++)
        add_parents(all, &n->children[i], act);
}

mount cast_mount(cast *all, uint32_t owner, const program *of)
{
    encoder *e = all->encoder;
    const known_program *known = of->root && !e->failed ? know(all, of) : NULL;
    if (!known)
        return (mount){0};
    uint64_t place = (uint64_t)owner << 32 | known->number;
    uint32_t root = numbered(&all->mounts, place);
    if (!root) {
        number_as(e, &all->mounts, place, root = all->parents.count + 1);
        add_parents(all, of->root, owner);
        pen line = index_begin(e, "mount");
        pen_number(&line, known->number);
        pen_number(&line, owner);
        index_end(&line);
    }
    return e->failed ? (mount){0} : (mount){known, root};
}

uint32_t cast_identify(cast *all, const frame *f, const node *n)
{
    uint32_t owner = f->owner ? cast_identify(all, f->outer, f->owner) : 0;
    return mount_act(cast_mount(all, owner, n->program), n->bits_offset);
}
