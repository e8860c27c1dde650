// The panels about acts, on a scene with one agent of each style. Ticks last a second, and `clock`
// is the tick's number.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { finish, go, open, script, settle, view } from "./harness.mjs";

after(finish);

const styles = script(`local wits = require "wits"
local function forever(name) return wits.wait(100):named(name) end
local roots = {}
roots.tree = wits.priority {
  wits.guard("clock >= 5", forever "flee"),
  wits.sequence { wits.wait(10):named "<b>doze</b>", forever "stretch" },
}
roots.machine = wits.machine { initial = "calm", any = { { to = "dead", when = "clock >= 9" } },
  states = {
    calm = { { to = "alert", when = "clock >= 3" } },
    alert = { { to = "calm", when = "clock >= 50", held = 2 },
      run = wits.machine { initial = "look", states = { look = { run = forever "peer",
        { to = "look", after = 60 } } } } },
    dead = { final = "failure" } } }
roots.utility = wits.utility { threshold = 0.2,
  { name = "eat", run = forever "chew", compensate = false,
    { input = "clock", range = { 0, 10 }, curve = wits.curve.power(2) } },
  { name = "idle", run = forever "sit", weight = 0.3 } }
roots.place = wits.find_place { into = "spot", each = function() return { wits.vec(1, 0), wits.vec(4, 0) } end,
  { input = "spot.x", range = { 0, 10 } } }
roots.planner = wits.planner { goal = "fed", domain = wits.domain { facts = { "armed", "fed" },
  writes = true, actions = {
    { name = "arm", gives = "armed", cost = 2, run = wits.wait(2) },
    { name = "hunt", needs = "armed", gives = "fed", cost = 3, run = forever "stalk" } } } }
roots.stuck = wits.planner { goal = "fed", domain = wits.domain { facts = { "armed", "fed" },
  actions = { { name = "hunt", needs = "armed", gives = "fed", run = forever "stalk" } } } }
roots.htn = wits.htn { root = "evening", tasks = {
  evening = { { name = "out", "travel", "dine" } },
  travel = { { name = "comfort", when = "clock > 50", "taxi" }, { name = "thrift", "walk" } },
  taxi = wits.wait(50), walk = wits.wait(50), dine = wits.wait(50) } }
roots.desires = wits.desires {
  { name = "safety", priority = 1, when = "clock > 70", run = forever "hide" },
  { name = "food", when = "clock > 0", run = forever "graze" } }
local doors = wits.qtable { choices = { "left", "right" }, rate = 0.5, exploration = 0, min_exploration = 0 }
doors:learn("hall", "right", 4, nil, true)
roots.learner = wits.learner { table = doors, state = function() return "hall" end, reward = "0",
  choices = { left = forever "a", right = forever "b" } }
return wits.scene { name = "Styles", ticks = 10, dt = 1,
  setup = function(world)
    local game = { clock = 0 }
    for name in ("tree machine utility place planner stuck htn desires learner"):gmatch "%a+" do
      local keys = { name = name, clock = 0, armed = false, fed = false, spot = wits.vec(0, 0), pos = wits.vec(0, 0) }
      table.insert(game, world:spawn(wits.brain { name = name, blackboard = keys, root = roots[name] }))
    end
    return game
  end,
  step = function(game)
    game.clock = game.clock + 1
    for _, agent in ipairs(game) do agent.clock = game.clock end
  end,
}`);

describe("the panels about acts", () => {
  let page;
  before(async () => (page = await open(view(styles), { width: 1440, height: 900 })));
  after(() => assert.deepEqual(page.problems, []));

  const texts = async (selector) =>
    (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
  const drawn = (selector) => page.locator(selector).allTextContents();
  async function press(...keys) {
    for (const key of keys) {
      await page.keyboard.press(key);
      await settle(page);
    }
  }

  it("opens the running path, with each condition's values and the time left", async () => {
    await go(page, { agent: "tree", tick: 4 });
    assert.deepEqual(await texts(".tree-name"), [
      "priority",
      "guard",
      "sequence",
      "<b>doze</b>",
      "stretch",
    ]);
    assert.deepEqual(await texts(".tree .act-reason.failure"), ["clock (4) >= 5 is false"]);
    // It began at second 1.
    assert.match((await texts(".tree-row"))[3], /10 s 7 s left running/);
    await go(page, { tick: 5 });
    assert.deepEqual(await texts(".tree-row.running .tree-name"), ["priority", "guard", "flee"]);
  });

  it("walks the tree by keyboard, and shows the selected act's line", async () => {
    await go(page, { agent: "tree", tick: 4 });
    await page.focus(".tree");
    await press("ArrowDown", "ArrowDown", "Enter");
    assert.deepEqual(await texts(".source-line"), ['wits.guard("clock >= 5", forever "flee"),']);
    assert.deepEqual((await texts(".tree-particulars dd")).slice(0, 2), [
      "clock >= 5",
      "clock = 4",
    ]);
    await press("ArrowRight", "ArrowRight");
    assert.deepEqual(await texts('.tree [aria-selected="true"] .tree-name'), ["flee"]);
    await press("ArrowLeft", "ArrowLeft", "ArrowDown", "ArrowLeft");
    assert.deepEqual(await texts(".tree-name"), ["priority", "guard", "sequence"]);
  });

  it("draws a machine's state, its last transition and its ways out", async () => {
    await go(page, { agent: "machine", tick: 4, panel: "machine" });
    assert.deepEqual(await drawn(".machine-state.running .machine-name"), ["alert"]);
    assert.deepEqual(await drawn(".machine-taken text"), ["clock >= 3"]);
    assert.equal(await page.locator('[data-state="dead"] rect').count(), 2);
    assert.deepEqual(await texts(".machine-list .act-reason.failure"), [
      "to dead: clock (4) >= 9 is false",
      "to calm: clock (4) >= 50 is false",
    ]);
    await page.click(".machine-inner");
    await settle(page);
    assert.deepEqual(await drawn(".machine-name"), ["look"]);
    assert.deepEqual(await drawn(".machine-applies text"), ["after 60"]);
    const state = await page.locator('[data-state="look"] rect').boundingBox();
    const loop = await page.locator(".machine-applies .machine-line").boundingBox();
    assert.ok(Math.abs(loop.y - (state.y + state.height)) < 8, "the loop hangs from its state");
    assert.ok(loop.x > state.x && loop.x + loop.width < state.x + state.width);
  });

  it("puts an input on its curve, and goes to the tick that is clicked", async () => {
    await go(page, { agent: "utility", tick: 5, panel: "utility" });
    assert.deepEqual(await texts(".utility-score"), ["0.25", "0.3"]);
    assert.deepEqual(await texts(".utility-result"), ["5 → 0.25"]);
    // The figure is 100 by 36, with 1 at its top.
    const dot = page.locator(".utility-curve circle");
    assert.deepEqual([await dot.getAttribute("cx"), await dot.getAttribute("cy")], ["50", "27"]);
    assert.match(await page.getAttribute(".utility-curve polyline", "points"), / 50,27 /);
    // 0.6 squared is the first to pass 0.3.
    const strips = await page.$$eval(".utility-strip path", (all) =>
      all.map((each) => each.getAttribute("d")),
    );
    assert.deepEqual(strips, ["M6,0H10V1H6z", "M1,0H6V1H1z"]);
    const area = page.locator("#panel-utility .u-over");
    await area.click({ position: { x: (await area.boundingBox()).width * 0.8, y: 20 } });
    await settle(page);
    assert.deepEqual(await texts(".utility-score"), ["0.64", "0.3"]);
  });

  it("shows the best candidate of a find_place", async () => {
    await go(page, { agent: "place", tick: 1, panel: "utility" });
    assert.deepEqual(await texts(".utility-result"), ["4 → 0.4"]);
  });

  it("follows a plan, and says why there is none", async () => {
    await go(page, { agent: "planner", tick: 1, panel: "plan" });
    assert.deepEqual(await texts(".plan-current, .plan-later"), ["arm cost 2", "hunt cost 3"]);
    await go(page, { tick: 5 });
    assert.deepEqual(await texts(".plan-done"), ["arm cost 2"]);
    assert.deepEqual(await texts(".plan-current"), ["hunt cost 3"]);
    await go(page, { agent: "stuck" });
    assert.match((await texts("#panel-plan .act-reason")).join(), /fed has no plan: .*armed/);
  });

  it("shows a decomposition and the method that was refused", async () => {
    await go(page, { agent: "htn", tick: 2, panel: "plan" });
    assert.deepEqual(await texts(".plan-current"), ["evening by out", "travel by thrift", "walk"]);
    assert.deepEqual(await texts(".plan-later"), ["dine"]);
    assert.deepEqual(await texts("#panel-plan .act-reason.failure"), [
      "travel not by comfort: clock (2) > 50 is false",
    ]);
  });

  it("sorts desires by whether they are wanted", async () => {
    await go(page, { agent: "desires", tick: 2, panel: "plan" });
    const [wanted, unwanted] = await texts("#panel-plan .act-list");
    assert.match(wanted, /Wanted food running/);
    assert.match(unwanted, /Not wanted safety .*clock \(2\) > 70 is false/);
  });

  it("shows a learner's values", async () => {
    await go(page, { agent: "learner", tick: 2, panel: "plan" });
    // Half of the one reward of 4.
    assert.deepEqual(await texts(".plan-step"), ["left 0", "right chosen 2"]);
  });

  it("shows a worker's needs beside their keys", async () => {
    await page.goto(view("examples/colony", "--ticks", "20"));
    await page.waitForSelector(".tree");
    await go(page, { agent: "Urist", tick: 20, panel: "plan" });
    assert.match(
      (await texts("#panel-plan")).join(),
      /need eat normal hunger >= 60, high hunger >= 85 \(hunger = [\d.]+\)/,
    );
  });
});
