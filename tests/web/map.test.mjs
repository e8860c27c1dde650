// The map, the job board and reservations.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { finish, go, root, script, settle, view, withPage } from "./harness.mjs";

after(finish);

/** A scene of ticks of a tenth of a second. */
function scene(fields, ticks = 20) {
  const source = `local wits = require "wits"; local vec = wits.vec
    local function walker(name, root, more)
      more = more or {}
      more.name, more.root, more.blackboard = name, root, { pos = vec(), facing = vec(1, 0) }
      return wits.brain(more)
    end
    ${fields.before ?? ""}
    return wits.scene { name = "Test", dt = 0.1, ticks = ${ticks}, map = ${fields.map ?? "nil"},
      setup = function(world) ${fields.setup} return {} end,
      step = function(_, play) local world = play.world; ${fields.step ?? ""} end }`;
  return view(script(source));
}

/** Where a point of the world is on the page. */
function onPage(page, point) {
  return page.evaluate(async (at) => {
    const { camera } = await import("wits:/panels/scenery/viewer.js");
    const { left, top } = document.querySelector("#panel-map canvas").getBoundingClientRect();
    const [x, y] = camera.toScreen(at);
    return [left + x, top + y];
  }, point);
}

/** The lines of the tooltip at a point of the world. */
async function hover(page, x, y, z = 0) {
  await page.mouse.move(...(await onPage(page, [x, y, z])));
  return (await page.locator(".tooltip").textContent()).split("\n");
}

/** The colour on the canvas at a point of the world. */
function pixel(page, point) {
  return page.evaluate(async (at) => {
    const { camera } = await import("wits:/panels/scenery/viewer.js");
    const [x, y] = camera.toScreen(at).map((n) => n * devicePixelRatio);
    const pen = document.querySelector("#panel-map canvas").getContext("2d");
    const bytes = [...pen.getImageData(x, y, 1, 1).data].slice(0, 3);
    return `#${bytes.map((n) => n.toString(16).padStart(2, "0")).join("")}`;
  }, point);
}

const chosen = (page, id) => page.waitForURL(new RegExp(`agent=${id}\\b`));

const rows = (page, panel) =>
  page
    .locator(`#panel-${panel} .list-row`)
    .evaluateAll((lines) => lines.map((line) => [...line.children].map((c) => c.textContent)));

test("a grid shows its edits, agents, goals, cones, memories and heat at any tick", async () => {
  const address = scene({
    map: `wits.grid { "............", "......#.....", "............", "............" }`,
    setup: `
      local scout = world:spawn(walker("scout", wits.move_to(vec(4, 1)):named "<b>go</b>", {
        senses = { eyes = wits.sight { range = 9, cone = 60 } }, remembers = { seconds = 9 },
        heat_maps = { fear = wits.heat_map { cell = 1, half_life = 1 } },
      }), { pos = vec(0, 1) })
      scout:add_heat("fear", vec(1, 3), 8)
      world:spawn(walker("post", wits.wait(9)), { pos = vec(5, 2) })`,
    step: `if play.ticks == 12 then
        world:map():set(vec(11, 3), { cost = 2.5 })
        world:map():set(vec(0, 0), { cost = math.huge, opaque = true })
      end`,
  });
  await withPage(
    address,
    async (page) => {
      await go(page, { tick: 20, agent: 1 });
      assert.deepEqual(await hover(page, 11, 3), ["(11, 3) floor, cost 2.5"]);
      assert.deepEqual(await hover(page, 1, 3), ["fear 2", "(1, 3) floor"]);
      assert.equal(await pixel(page, [0.2, 0.2, 0]), "#464e5d");
      await go(page, { tick: 10 });
      assert.deepEqual(await hover(page, 11, 3), ["(11, 3) floor"]);
      assert.deepEqual(await hover(page, 1, 3), ["fear 4", "(1, 3) floor"]);
      assert.equal(await pixel(page, [0.2, 0.2, 0]), "#1d2128");
      assert.equal((await hover(page, 1, 1))[0], "scout 1: <b>go</b>");
      assert.equal((await hover(page, 4, 1))[0], "scout 1 is going to here");
      assert.ok((await hover(page, 5, 2)).includes("scout 1 remembers post 2 here"));

      const [lit, shaded] = [
        [4.8, 0.8, 0],
        [6.8, 1.1, 0],
      ];
      await page.getByRole("button", { name: "Layers" }).click();
      await page.getByLabel("For every agent").uncheck();
      await settle(page);
      assert.notEqual(await pixel(page, lit), "#1d2128");
      assert.equal(await pixel(page, shaded), "#1d2128");
      await page.getByLabel("View cones").uncheck();
      await page.keyboard.press("Escape");
      await settle(page);
      assert.equal(await pixel(page, lit), "#1d2128");

      await page.mouse.click(...(await onPage(page, [5, 2, 0])));
      await chosen(page, 2);
      await page.keyboard.press("ArrowDown");
      await chosen(page, 1);

      const fitted = await onPage(page, [1, 1, 0]);
      await page.keyboard.press("f");
      await page.keyboard.press("+");
      await go(page, { tick: 15 });
      const box = await page.locator("#panel-map canvas").boundingBox();
      assert.ok(Math.abs((await onPage(page, [1.5, 1, 0]))[0] - box.x - box.width / 2) < 1);
      await page.keyboard.press("0");
      await settle(page);
      assert.deepEqual(await onPage(page, [1, 1, 0]), fitted);
    },
    { theme: "dark", scale: 2 },
  );
});

test("the map may be a graph, then voxels seen from the top, and then none", async () => {
  const address = scene({
    before: `local graph = wits.waypoints { nodes = { vec(-5, 0), vec(5, 3) }, links = { { 1, 2 } } }
      local box = wits.voxels { size = vec(6, 5, 4) }
      box:fill(vec(), vec(5, 4, 0), "solid", 7)
      box:set(vec(2, 3, 1), "water")`,
    map: "graph",
    setup: `world:spawn(walker("post", wits.wait(9), {
        senses = { eyes = wits.sight { range = math.huge, cone = 10 } },
        heat_maps = { calm = wits.heat_map { cell = 1, half_life = math.huge } },
      }), { pos = vec(0, 0, 1) }):add_heat("calm", vec(-2, 2), -3)`,
    step: `if play.ticks == 5 then world:set_map(box) elseif play.ticks == 10 then world:set_map(nil) end`,
  });
  await withPage(address, async (page) => {
    assert.equal(await pixel(page, [5, 3, 0]), "#8b94a3");
    await go(page, { tick: 8 });
    assert.deepEqual(await hover(page, 2, 3), ["(2, 3, 1) water"]);
    await page.getByLabel("Slice").fill("0");
    await settle(page);
    assert.deepEqual(await hover(page, 3, 3), ["(3, 3) solid, material 7"]);
    await go(page, { tick: 15 });
    assert.equal((await hover(page, 0, 0, 1))[0], "post 1: wait");
    assert.equal((await hover(page, -2, 2))[0], "calm -3");
    assert.equal(await page.locator(".map-legend").textContent(), "postcalm up to 3");
  });
});

test("with no positions, the map says how to get some", () =>
  withPage(
    scene({ setup: `world:spawn(wits.brain { name = "mind", root = wits.wait(9) })` }),
    async (page) => {
      assert.match(await page.locator("#panel-map").innerText(), /has a vec key named pos/);
      assert.equal(await page.locator("#tab-jobs").isVisible(), false);
    },
  ));

test("the board says why each job waits, and lists reservations", async () => {
  const address = scene({
    before: `local function kind(name, more)
        more.name, more.args = name, { at = wits.key "vec" }
        more.run = more.run or wits.reserve("job.at", wits.wait(9))
        return wits.job(more)
      end
      local dig, lift = kind("dig", {}), kind("lift", { can = "pos.x > 3" })
      local peek, balk = kind("peek", { within = 0.5 }), kind("balk", { can = function() end })
      local sing, trip = kind("sing", {}), kind("trip", { run = wits.guard("pos.x > 3", wits.wait(1)), retry = { tries = 1 } })`,
    map: `wits.grid { "....#." }`,
    setup: `world:spawn(walker("dwarf", wits.worker { jobs = { dig, lift, trip, peek, balk } }))
      local board, near = world:board(), { at = vec(1, 0) }
      local first = board:post(dig, near, { priority = "high" })
      board:post(dig, near, { after = { first } })
      board:post(lift, near)
      board:post(sing, near)
      board:post(dig, { at = vec(5, 0) }, { priority = "urgent" })
      board:post(trip, near, { priority = "urgent" })
      board:post(peek, near)
      board:post(balk, near, { priority = "urgent" })
      board:post(dig, near, { crew = 2 })
      board:post(dig, near, { priority = "low" })`,
  });
  const check = async (page) => {
    await go(page, { tick: 8, panel: "jobs" });
    const listed = await rows(page, "jobs");
    assert.deepEqual(
      listed.map((row) => [row[0], row[3]]),
      [
        ["lift #3", "nobody can"],
        ["sing #4", "nobody does this kind"],
        ["dig #5", "unreachable"],
        ["trip #6", "given up"],
        ["peek #7", "nobody is near"],
        ["balk #8", "refused"],
        ["dig #9", "too few for its crew"],
        ["dig #1", "running"],
        ["dig #2", "blocked"],
        ["dig #10", "waiting"],
      ],
    );
    const tops = await page
      .locator("#panel-jobs .table-head > *")
      .evaluateAll((titles) => titles.map((title) => title.offsetTop));
    assert.equal(new Set(tops).size, 1, "the columns stand side by side");
    assert.match(listed[0][6], /dwarf 1 cannot: pos.* > 3 is false/);
    assert.match(listed[3][6], /it failed 1 time/);
    assert.deepEqual(listed[7], ["dig #1", "at = (1, 0)", "high", "running", "dwarf 1", "", ""]);
    assert.equal(listed[8][6], "waits for dig #1");
    assert.equal(listed[9][6], "those who can do it are busy");

    await page.mouse.click(...(await onPage(page, [5, 0, 0])));
    await settle(page);
    assert.match(
      await page.locator(".job-details").innerText(),
      /dig #5[^]*no worker can reach it/,
    );
    await page.getByLabel("Find jobs").fill("NOBODY lift");
    await settle(page);
    assert.deepEqual(
      (await rows(page, "jobs")).map((row) => row[0]),
      ["lift #3"],
    );
    await go(page, { panel: "reservations" });
    assert.deepEqual(await rows(page, "reservations"), [["(1, 0)", "1", "dwarf 1", "held"]]);
  };
  await withPage(address, check, { height: 1300 });
});

test("the map tells of a job that is never done before it is posted, and leads to it", () =>
  withPage(
    scene({
      before: `local dig = wits.job { name = "dig", run = wits.wait(1) }
        local sing = wits.job { name = "sing", run = wits.wait(1) }`,
      setup: `world:spawn(walker("dwarf", wits.worker { jobs = { dig } }))`,
      step: `if play.ticks == 3 then world:board():post(sing) end`,
    }),
    async (page) => {
      await page.getByRole("button", { name: "1 job never done" }).click();
      await page.waitForURL(/#tick=20&/);
      assert.equal((await rows(page, "jobs"))[0][3], "nobody does this kind");
    },
  ));

test("a job planted deep in the colony's rock comes first, and leads to its place", async () => {
  const planted =
    script(`package.path = ${JSON.stringify(`${root}examples/colony/?.lua;`)} .. package.path
    local hold, work = require "hold", require "work"
    local found = hold.found
    function hold.found(world, corner)
      local home = found(world, corner)
      if corner.y > 0 then
        world:board():post(work.mine, { at = corner + require "wits".vec(36, 0, 2), hold = home })
      end
      return home
    end
    return require "colony"(2)`);
  await withPage(view(planted), async (page) => {
    await go(page, { tick: 100 });
    await page.locator(".map-alarm").click();
    await settle(page);
    const [first, second] = await rows(page, "jobs");
    assert.deepEqual([first[0], first[3]], ["mine #1", "unreachable"]);
    assert.match(first[6], /^never done/);
    assert.doesNotMatch(second[6], /^never done/);
    await page.locator("#panel-jobs .list-row").first().click();
    await settle(page);
    assert.match(
      (await hover(page, 36, 24, 2)).join("\n"),
      /^mine #1: unreachable[^]*\(36, 24, 2\) solid$/,
    );
  });
});
