// The decoded film against agent:inspect() and the trace, and against scenes whose history is known.
// No browser is needed. $FILM_TICKS plays more of each example than the default.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { openFilm } from "../../web/film/film.js";
import { root, scratch, script, view, wits } from "./harness.mjs";

const run = (...words) =>
  execFileSync(wits, words, { cwd: root, encoding: "utf8", maxBuffer: 1 << 29 });

function filmOf(...words) {
  const page = readFileSync(fileURLToPath(view(...words)), "utf8");
  return openFilm(/<script type="text\/plain" id="film">([^<]*)<\/script>/.exec(page)[1]);
}

const scene = (body) => script(`local wits = require "wits"\n${body}`);

/** One form for both sides: inspect() gives a path as a table, and has no nil. */
function plain(value) {
  if (value?.path) {
    const steps = value.path.map(({ to, move }, i) => [
      i + 1,
      { table: Object.entries({ to: { vec: to }, move }) },
    ]);
    const rest = Object.entries({ cost: value.cost, partial: value.partial });
    return plain({ table: [...steps, ...rest] });
  }
  if (!value?.table) return value;
  return Object.fromEntries(value.table.map(([key, item]) => [JSON.stringify(key), plain(item)]));
}

const record = (fields) =>
  Object.fromEntries(
    Object.entries(fields)
      .filter(([, value]) => value !== null && value !== "packed")
      .map(([name, value]) => [name, plain(value)]),
  );

function outline(view) {
  const { kind, name, path, where } = view.act ?? view;
  return {
    act: [kind, name ?? null, path, where, view.status],
    state: record(view.state),
    reasons: view.reasons.map((r) => [
      [r.text, r.result, r.source, r.score, r.input],
      record(r.values ?? {}),
    ]),
    children: view.children.map(outline),
  };
}

async function compare(path, ticks) {
  const film = await filmOf(path, "--ticks", String(ticks));
  const lines = run("run", "tests/web/inspections.lua", "--", path, String(ticks));
  const shots = lines.trim().split("\n").map(JSON.parse);
  assert.deepEqual([film.first, film.last], [0, shots.length - 1]);
  const tracks = new Map();
  for (const { id } of film.agents) tracks.set(id, await film.track(id));

  for (const { tick, time, agents } of shots.toReversed()) {
    assert.equal(film.time(tick), time);
    const there = film.agents.filter((a) => a.born <= tick && (a.gone ?? Infinity) > tick);
    assert.deepEqual(new Set(there.map((a) => a.id)), new Set(agents.map((a) => a.id)));
    for (const { id, brain, why, keys, root } of agents) {
      const track = tracks.get(id);
      const tree = track.tree(tick);
      const had = film.agent(id).brains.findLast((each) => each.tick <= tick).value;
      assert.deepEqual(
        [tick, id, had, track.why(tick), record(track.keys(tick)), tree && outline(tree)],
        [tick, id, brain, why, record(keys), root ? outline(root) : null],
      );
    }
  }

  const traced = shots.flatMap(({ tick, trace }) =>
    trace.map(({ agent, path, step }) => `${tick} ${agent} ${path} ${step}`),
  );
  const filmed = [...tracks].flatMap(([id, track]) =>
    track.runs.flatMap(({ act, start, end, reason, pauses }) =>
      [[start, "start"], [end, reason], ...pauses.map((pause) => [pause.start, "suspend"])]
        .filter(([tick]) => tick !== null)
        .map(([tick, step]) => `${tick} ${id} ${act.path} ${step}`),
    ),
  );
  assert.ok(filmed.length > 0);
  assert.deepEqual(filmed.sort(), traced.filter((line) => !line.endsWith(" resume")).sort());
}

const EXAMPLES = { castaway: 80, colony: 25, ecosystem: 6, guards: 60, survival: 30, troll: 60 };
for (const [name, ticks] of Object.entries(EXAMPLES)) {
  test(`every tick of ${name} is as agent:inspect() and the trace had it`, () =>
    compare(`examples/${name}`, process.env.FILM_TICKS ?? ticks));
}

test("so are open keys, tables, odd numbers, acts chosen at run time, swaps and short lives", () =>
  compare(
    scene(`
      local NUMBERS = { 0.1, 1e308, -1e308, 5e-324, -5e-324, 2^53, -2^51, 2^51 - 1, math.huge, 7,
        -math.huge, 1e15, 0.3, 0.30000000000000004, -2.5, 0, 123456.789, 1e-7, 1000000 }
      local idler = wits.brain { name = "idler", open = true, root = wits.wait(0.35) }
      local mayfly = wits.brain { name = "mayfly", root = wits.act("go", function(self)
        self:world():despawn(self)
      end) }
      local busy = wits.brain { name = "busy", open = true, blackboard = { x = 0, bag = {} },
        root = wits.priority {
          wits.guard("x > 5 and x < 1e9", wits.wait(1):named "007 1.50 2.5.5"),
          wits.resumable(wits.act("work", function(self)
            self:run(wits.sequence { wits.wait(0.1), wits.wait(self:random(1, 3) / 10) })
            self.bag[#self.bag + 1] = { at = wits.vec(self.x == 7 and 1 or 2, 2), by = self, f = print }
          end)),
        } }
      return wits.scene { dt = 0.1,
        setup = function(world) return { one = world:spawn(busy), two = world:spawn(busy) } end,
        step = function(game, play)
          game.one.x = NUMBERS[play.ticks % #NUMBERS + 1]
          game.two.loose = play.ticks % 7 > 2 and "n" .. play.ticks or nil
          if play.ticks % 50 == 9 then play.world:spawn(mayfly) end
          if play.ticks % 40 == 20 then game.two:swap(play.ticks % 80 == 20 and idler or busy) end
        end }`),
    200,
  ));

test("watching changes no hash: a recording that has one for each tick replays under a film", async () => {
  for (const name of ["colony", "guards", "castaway"]) {
    const file = join(scratch, `${name}.rec`);
    run("run", `examples/${name}`, "--ticks", "200", "--record", file, "--hash-every", "1");
    assert.equal((await filmOf(file)).last, 200); // a difference would have given status 1
  }
});

test("any bytes stay text, and a table may hold itself", async () => {
  const film = await filmOf(
    scene(`
      local ring = { 1 }
      ring.me = ring
      local brain = wits.brain { name = "</script><!--", open = true, root = wits.wait(9) }
      return wits.scene { ticks = 1, name = "a\\255<b>", setup = function(world)
        local one = world:spawn(brain)
        one.name, one.ring, one.__proto = "\\0\\1\\2\\"\\\\\\n\\u{1F600}\\xED\\xA0\\x80\\xC3", ring, 1
        one.big = { math.maxinteger, 0 / 0 }
      end }`),
  );
  const keys = (await film.track(1)).keys(1);
  assert.deepEqual([film.title, film.agents[0].brain], ["a\uFFFD<b>", "</script><!--"]);
  assert.equal(keys.name, '\0\u0001\u0002"\\\n\u{1F600}\uFFFD\uFFFD\uFFFD\uFFFD');
  assert.deepEqual(plain(keys.ring), { 1: 1, '"me"': { other: "a table that it is in" } });
  assert.deepEqual(plain(keys.big), { 1: { other: "9223372036854775807" }, 2: { other: "nan" } });
});

test("an error has its tick, agent, act and source line; keys of the world have a history", async () => {
  const film = await filmOf(
    scene(`local brain = wits.brain { root = wits.sequence { wits.wait(2),
        wits.act("dig", function() error("no spade", 0) end) } }
      return wits.scene { ticks = 4, dt = 1, blackboard = { hour = 0 },
        setup = function(world) world:spawn(brain) end,
        step = function(world, play) world.hour = play.ticks // 2 end }`),
  );
  const [{ tick, agent, act, cause }] = film.errors;
  assert.deepEqual(
    [film.errors.length, tick, agent, act.label, cause],
    [1, 3, 1, "dig", "no spade"],
  );
  assert.match(film.source(act.where)[act.where.split(":").at(-1) - 1], /no spade/);
  assert.equal(film.agent(1).errors, 1);
  const runs = (await film.track(1)).runs.filter((each) => each.act === act);
  assert.deepEqual(runs, [{ act, start: 3, end: 3, reason: "error", pauses: [] }]);
  assert.deepEqual(film.world.keyHistory("hour"), [
    { tick: 0, value: 0 },
    { tick: 3, value: 1 },
  ]);
});

test("a load brings back an agent that had gone, and its runs go on", async () => {
  const film = await filmOf(
    scene(`local brain = wits.brain { name = "b", root = wits.wait(99) }
      local saved
      return wits.scene { ticks = 6, dt = 1,
        setup = function(world) world:spawn(brain) end,
        step = function(world, play)
          if play.ticks == 1 then saved = world:save() end
          if play.ticks == 2 then world:despawn(world:agents()[1]) end
          if play.ticks == 4 then assert(world:load(saved)) end
        end }`),
  );
  const track = await film.track(1);
  assert.deepEqual(
    track.runs.map(({ start, end, reason }) => [start, end, reason]),
    [
      [1, 3, "despawned"],
      [5, null, null],
    ],
  );
  assert.deepEqual(
    [track.tree(4), track.tree(5).status, film.agent(1).gone],
    [null, "running", null],
  );
});

test("a script is found though Lua has cut its long path short", async () => {
  const source = `local wits = require "wits"
    return wits.scene { ticks = 1, setup = function(w) w:spawn(wits.brain { root = wits.wait(1) }) end }`;
  const film = await filmOf(script(source, `${"long".repeat(12)}.lua`));
  assert.match(film.acts[0].where, /^\.\.\./);
  assert.deepEqual(film.source(film.acts[0].where), source.split("\n"));
});

test("a C host's recording brings its own scripts", async () => {
  const film = await filmOf("tests/spec/fixtures/format-1.rec");
  const { id } = film.agents.findLast((agent) => agent.thinks && agent.gone === null);
  const told = run("why", "tests/spec/fixtures/format-1.rec", "--agent", `${id}`, "--tick", "5");
  assert.ok(told.split("\n")[0].endsWith(`: ${(await film.track(id)).why(5)}`), told);
  for (const act of film.acts) assert.ok(film.source(act.where), act.where);
});

test("flapping is quick turns between two acts that do not get to finish", async () => {
  const film = await filmOf(
    scene(`
      local flee, chase = wits.wait(9):named "flee", wits.wait(9):named "chase"
      local function mind(root) return wits.brain { blackboard = { near = false }, root = root } end
      local tree = mind(wits.priority { wits.guard("near", flee):named "scared", chase })
      local machine = mind(wits.machine {
        initial = "hunt", states = {
          run = { run = flee, { to = "hunt", when = "not near" } },
          hunt = { run = chase, { to = "run", when = "near" } } } })
      local brisk = mind(wits.sequence { wits.wait(0.2), wits.wait(0.2) })
      return wits.scene { ticks = 100, dt = 0.1,
        setup = function(world)
          return { world:spawn(tree), world:spawn(machine), world:spawn(tree), world:spawn(brisk) }
        end,
        step = function(all, play)
          local t = play.ticks
          all[1].near = t >= 30 and t < 48 and t // 3 % 2 == 0
          all[2].near, all[3].near = all[1].near, t // 15 % 2 == 0
        end }`),
  );
  // Near in ticks 31-33, 37-39 and 43-45: five runs of three ticks, the last cut short in tick 46.
  const flaps = film.agents.map((agent) =>
    agent.flaps.map(({ acts, start, end, count }) => [
      acts.map((a) => a.label).sort(),
      start,
      end,
      count,
    ]),
  );
  assert.deepEqual(flaps, [
    [[["chase", "scared"], 31, 46, 5]],
    [[["hunt", "run"], 31, 46, 5]],
    [],
    [],
  ]);
  assert.deepEqual(
    film.agents.map((agent) => agent.flapping),
    [5, 5, 0, 0],
  );
});
