// What leads a newcomer to a fault: acts that never start, what an act was given, and the way on
// from a tick that shows nothing. Ticks last a second, and `clock` is the tick's number.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { finish, go, open, script, settle, view } from "./harness.mjs";

after(finish);

const scene = script(`local wits = require "wits"
local function forever(name) return wits.wait(100):named(name) end
local say = wits.act("say", function(self) self:wait(100) end)
local roots = {}
roots.tree = wits.priority {
  wits.guard("clock > 99", forever "flee"),
  wits.guard("clock > 5", forever "eat"),
  wits.sequence { wits.check("clock >= 0"):named "awake", say("hi", 2, {}, print) },
}
roots.machine = wits.machine { initial = "calm",
  states = { calm = { { to = "alert", when = "clock > 5" } },
    alert = { { to = "dead", when = "clock > 99" } }, dead = {} } }
roots.utility = wits.utility {
  { name = "off", run = forever "sit", weight = 0 }, { name = "on", run = forever "stand" } }
roots.planner = wits.planner { goal = "fed", domain = wits.domain { facts = { "armed", "fed" },
  actions = { { name = "hunt", needs = [[ armed,
    not fed ]], gives = "fed", run = forever "stalk" } } } }
local function spawn(world, name, root)
  local keys = { name = name, clock = 0, armed = false, fed = false }
  return world:spawn(wits.brain { name = name, blackboard = keys, root = root })
end
return wits.scene { name = "Clues", ticks = 10, dt = 1,
  setup = function(world)
    local game = { clock = 0 }
    for name in ("tree machine utility planner"):gmatch "%a+" do
      table.insert(game, spawn(world, name, roots[name]))
    end
    spawn(world, "early", wits.act("trip", function() error "too soon" end))
    world:tick(0)
    return game
  end,
  step = function(game, play)
    game.clock = game.clock + 1 --[[ "long" 1 ]] local _ = "not -- 2" .. 0x1F
    for _, agent in ipairs(game) do agent.clock = game.clock end
    if game.clock == 3 then game.guest = spawn(play.world, "guest", forever "visit") end
    if game.clock == 7 then play.world:despawn(game.guest) end
  end,
}`);

describe("the clues to a fault", () => {
  let page;
  before(async () => (page = await open(view(scene), { width: 1440, height: 900 })));
  after(() => assert.deepEqual(page.problems, []));

  const texts = async (selector) =>
    (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());

  it("names the act in a closed guard, and marks it only if it never starts", async () => {
    await go(page, { agent: "tree", tick: 2 });
    assert.deepEqual(await texts(".tree-inner"), ["› flee", "› eat"]);
    assert.deepEqual(await texts(".tree-row:has(.never) .tree-inner"), ["› flee"]);
    assert.equal(await page.locator(".tree .never").count(), 1);
  });

  it("dashes a state that is never entered", async () => {
    await go(page, { agent: "machine", tick: 2, panel: "machine" });
    assert.deepEqual(await page.locator(".machine-never .machine-name").allTextContents(), [
      "dead",
    ]);
  });

  it("shows a leaf's arguments, a weight of zero, and what an action needs and gives", async () => {
    await go(page, { agent: "tree", tick: 2 });
    assert.match((await texts(".tree-row")).at(-1), /^say .*\("hi", 2, a table, a function\)/);
    await go(page, { agent: "utility" });
    assert.match((await texts(".tree-row"))[1], /^off .*weight 0 never/);
    await go(page, { agent: "planner", panel: "plan" });
    assert.match((await texts("#panel-plan")).join(), /hunt never needs armed, not fed, gives fed/);
  });

  it("leads to the ticks of an agent that is not there", async () => {
    await go(page, { agent: "guest", tick: 0 });
    await page.getByRole("button", { name: "Go there" }).click();
    await page.waitForURL(/#tick=3&/);
    await go(page, { tick: 9 });
    await page.getByRole("button", { name: "Go to its last" }).click();
    await page.waitForURL(/#tick=6&/);
  });

  it("spreads a key's thumbnail over its agent's life", async () => {
    await go(page, { agent: "guest", tick: 4 });
    // It is there from tick 3 until 7.
    const marker = page.locator("#panel-keys .keys-marker");
    assert.equal(await marker.evaluate((each) => each.style.getPropertyValue("--now")), "0.25");
  });

  it("plots another key's values in the plot that it keeps", async () => {
    await go(page, { agent: "planner", tick: 2 });
    const plotOf = async (key) => {
      await page.locator("#panel-keys .list-row", { hasText: key }).click();
      await settle(page);
      return page.locator("#panel-history canvas").evaluate((canvas) => canvas.toDataURL());
    };
    const [clock, armed, again] = [
      await plotOf("clock"),
      await plotOf("armed"),
      await plotOf("clock"),
    ];
    assert.ok(clock !== armed && clock === again);
  });

  it("lists an error of the set-up", async () => {
    await go(page, { tick: 0, panel: "errors" });
    assert.match((await texts("#panel-errors .list-row"))[0], /^0 .*too soon/);
    assert.match((await texts(".traceback")).join(), /stack traceback.*\.lua:28:/);
  });

  it("colours the source, and keeps its text", async () => {
    await go(page, { agent: "tree", tick: 2, panel: "source" });
    const line = page.locator(".source > div", { hasText: "0x1F" });
    const pieces = await line
      .locator("span")
      .evaluateAll((all) => all.map((each) => `${each.className} ${each.textContent}`));
    assert.deepEqual(pieces, [
      "lua-number 1",
      'lua-comment --[[ "long" 1 ]]',
      "lua-keyword local",
      'lua-string "not -- 2"',
      "lua-number 0x1F",
    ]);
    assert.equal(
      await line.textContent(),
      '    game.clock = game.clock + 1 --[[ "long" 1 ]] local _ = "not -- 2" .. 0x1F',
    );
    await page.locator(".source .lua-string", { hasText: "not fed ]]" }).waitFor();
  });
});
