import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { finish, go, script, settle, view, withPage } from "./harness.mjs";

after(finish);

const cats = script(`local wits = require "wits"
local function chew(self) self.bites = self.bites + 1 end
local eat = wits.act("eat <b>", function(self) chew(self) chew(self) end)
local cat = wits.brain { name = "cat", blackboard = { bites = 0 }, root = eat }
return wits.scene { name = "cats", ticks = 5, step = function() end,
  setup = function(world) world:spawn(cat) world:spawn(cat) end }
`);

const ROOM = { width: 1500, height: 1300 };

/** The rows in sight, as [name, calls]. */
async function rows(page) {
  await settle(page);
  return page.$$eval("#panel-profile .table:not([hidden]) .list-row", (lines) =>
    lines.map(({ children }) => [children[0].textContent.trim(), children[4].textContent]),
  );
}

const press = (page, name) => page.locator("#panel-profile").getByRole("button", { name }).click();

test("the profile counts calls, in all ticks and in one, as a table and as a tree", () =>
  withPage(
    view(cats),
    async (page) => {
      await go(page, { tick: 3, panel: "profile" });
      await press(page, "Calls");
      const all = await rows(page);
      assert.deepEqual(all[0], ["chew", "20"]);
      assert.equal(new Map(all).get("eat <b>"), "10");
      assert.equal(new Map(all).get("step"), "5");

      await press(page, "This tick");
      assert.deepEqual((await rows(page))[0], ["chew", "4"]);
      await page.fill(".profile-search", "EAT <b>.");
      assert.deepEqual(await rows(page), [["eat <b>.body", "2"]]);

      await press(page, "Tree");
      assert.deepEqual((await rows(page))[0], ["tick", "1"]);
      await page.focus("#panel-profile .table:not([hidden]) .list");
      await page.keyboard.press("Home");
      await page.keyboard.press("ArrowLeft");
      assert.deepEqual(await rows(page), [["tick", "1"]]);
    },
    ROOM,
  ));

test("a row leads to its line, and the export is a trace whose times add up", () =>
  withPage(
    view(cats),
    async (page) => {
      await go(page, { panel: "profile" });
      const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export")]);
      assert.equal(download.suggestedFilename(), "cats.trace.json");
      const trace = JSON.parse(readFileSync(await download.path(), "utf8"));
      assert.equal(Object.keys(trace)[0], "traceEvents");
      const ticks = trace.traceEvents.filter((event) => event.name === "tick");
      assert.deepEqual(
        ticks.map((event) => event.args.tick),
        [1, 2, 3, 4, 5],
      );
      assert.equal(
        ticks.reduce((sum, event) => sum + Math.round(event.dur * 1000), 0),
        trace.wits.parts.reduce((sum, part) => sum + part.own, 0),
      );

      await press(page, /:2$/);
      await settle(page);
      assert.match(await page.innerText("#panel-source"), /local function chew/);
    },
    ROOM,
  ));

test("a tick's spans give own and total times, with recursion counted once", () =>
  withPage(view(cats), async (page) => {
    const found = await page.evaluate(async () => {
      const { callTree, detailedTicks, partRows } = await import("wits:/panels/profile_data.js");
      // tick 0-10 calls f 1-8, which calls g 2-6, which calls f 3-4. Then it calls f 8-9.
      const span = (branch, ts, dur, more) => ({ ph: "X", ts, dur, args: { branch, ...more } });
      const trace = {
        traceEvents: [
          span(0, 0, 10, { tick: 7 }),
          span(1, 1, 7),
          span(2, 2, 4),
          span(3, 3, 1),
          span(1, 8, 1),
        ],
        wits: {
          parts: ["tick", "f", "g"].map((name) => ({ name })),
          branches: [{ part: 0 }, ...[1, 2, 1].map((part, parent) => ({ part, parent }))],
        },
      };
      const root = callTree(trace, detailedTicks(trace).get(7).tallies);
      return partRows(trace, root).map((row) => [row.part.name, row.calls, row.own, row.total]);
    });
    assert.deepEqual(found, [
      ["f", 3, 5000, 8000],
      ["g", 1, 3000, 4000],
      ["tick", 1, 2000, 10000],
    ]);
  }));
