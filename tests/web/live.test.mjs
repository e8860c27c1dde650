// `wits run --inspect`, driven from its page.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import { finish, go, script, settle, wits, withPage } from "./harness.mjs";

after(finish);

/** Of `count` sentries, the second is alarmed from tick 12 to 19, and the last from tick 30 on. */
const sentries = (count, resting = "rest") => `
  local wits = require "wits"
  local function busy(name)
    return wits.action { name = name, update = function(self)
      self.roll = self:random()
      return wits.RUNNING
    end }
  end
  local sentry = wits.brain { name = "sentry", blackboard = { name = "", alarm = false, roll = 0 },
    root = wits.priority { wits.guard("alarm", busy "fight"), busy "${resting}" } }
  return wits.scene { ticks = 40, dt = 0.01,
    setup = function(world)
      local all = {}
      for i = 1, ${count} do all[i] = world:spawn(sentry, { name = "<i>" .. i }) end
      return all
    end,
    step = function(all, play)
      all[2].alarm = play.ticks >= 11 and play.ticks < 19
      all[#all].alarm = play.ticks >= 29
    end,
    summary = function(_, play) return "hash " .. play.world:hash() end }`;

/** Runs `body` with the page of a running game, and with a promise of what the game prints. */
async function withGame(words, body) {
  const child = spawn(wits, ["run", "--inspect", ...words]);
  let printed = "";
  child.stdout.on("data", (text) => (printed += text));
  const ended = once(child, "close").then(([status]) => ({ status, printed }));
  try {
    const [said] = await once(child.stderr, "data");
    const address = String(said).match(/http:\S+/)?.[0] ?? assert.fail(String(said));
    await withPage(address, (page) => body(page, ended));
  } finally {
    child.kill();
  }
}

const button = (page, name) => page.locator("#panel-live").getByRole("button", { name });
const status = (page, text) => page.locator(".live-status", { hasText: text }).waitFor();
const atTick = (page, tick) =>
  page.waitForFunction((want) => document.querySelector("input.tick").value === want, `${tick}`);

const seen = (page) =>
  page.evaluate(async () => {
    const { film, agent, act, track, tick } = (await import("wits:/app/state.js")).state;
    const filmed = film.agents.map(({ id }) => id).sort((a, b) => a - b);
    return { first: film.first, filmed, agent: agent?.id, act: act?.label, why: track?.why(tick) };
  });

async function addBreak(page, act, whom) {
  await page.keyboard.press("b");
  await page.getByRole("combobox", { name: "Act", exact: true }).fill(act);
  await page.getByRole("combobox", { name: "For whom" }).selectOption({ label: whom });
  await button(page, "Add").click();
  await button(page, `Remove the break on ${act}`).waitFor();
  await page.keyboard.press("Escape");
}

test("steps, breaks, scrubs back and ends, with the hash of a run that nobody watched", async () => {
  const scene = script(sentries(3));
  await withGame([scene], async (page, ended) => {
    await status(page, "Paused");
    await button(page, "Step").click();
    await atTick(page, 1);
    await page.keyboard.press("n");
    await atTick(page, 2);

    await go(page, { agent: 3 });
    await addBreak(page, "fight", "<i>3");
    await go(page, { agent: 1 });
    await button(page, "Continue").click();
    await status(page, "Break: <i>3 starts fight");
    await atTick(page, 30);
    await settle(page);
    const { agent, act } = await seen(page);
    assert.deepEqual({ agent, act }, { agent: 3, act: "fight" });

    await page.keyboard.press("p");
    await status(page, "The game has ended");
    await atTick(page, 40);
    await go(page, { agent: 2, tick: 12 });
    assert.match((await seen(page)).why, /^fight runs/);
    await go(page, { tick: 11 });
    assert.match((await seen(page)).why, /^rest runs/);

    const hash = (text) => text.match(/hash \S+/)[0];
    const { status: code, printed } = await ended;
    assert.equal(code, 0);
    assert.equal(hash(printed), hash(String(execFileSync(wits, ["run", scene]))));
  });
});

test("pauses, joins again with its history, and follows a reload", async () => {
  const scene = script(sentries(3));
  await withGame([scene, "--watch", "--ticks", "1000000"], async (page) => {
    await page.keyboard.press("Space");
    await status(page, "Live");
    await page.waitForFunction(() => Number(document.querySelector("input.tick").value) > 0);
    await button(page, "Pause").click();
    await status(page, "Paused");
    const tick = Number(await page.locator("input.tick").inputValue());

    await page.route("**/stream?*", (route) => route.abort());
    await page.evaluate(() => globalThis.stop());
    await status(page, "No answer");
    await page.unrouteAll();
    await status(page, "Paused");
    page.problems = page.problems.filter((text) => !text.includes("ERR_FAILED"));
    await button(page, "Step").click();
    await atTick(page, tick + 1);
    assert.equal((await seen(page)).first, 0);

    await addBreak(page, "doze", "any agent");
    script(sentries(3, "doze"), scene.split("/").at(-1));
    await button(page, "Continue").click();
    await status(page, "Break: <i>1 starts doze");
    assert.match((await seen(page)).why, /^doze runs/);
  });
});

test("is sent only the watched agents of 10,000", async () => {
  await withGame([script(sentries(10000))], async (page) => {
    await page.getByText("1 to 100 of 10,000").waitFor();
    await button(page, "Step").click();
    await page.getByRole("searchbox", { name: "Search the crowd" }).fill("<i>777");
    await page.getByText("1 to 11 of 11").waitFor();
    await page.locator("#panel-roster").getByText("<i>7773").click();
    await page.locator("#panel-roster [aria-selected=true]", { hasText: "<i>7773" }).waitFor();
    await page.waitForURL(/agent=7773/);
    assert.match((await seen(page)).why, /^rest runs/);

    await addBreak(page, "fight", "any agent");
    await button(page, "Continue").click();
    await page.waitForURL(/agent=2$/);
    await atTick(page, 12);
    const { filmed, why } = await seen(page);
    assert.deepEqual(filmed, [1, 2, 7773]);
    assert.match(why, /^fight runs/);
  });
});

test("a running game is profiled from Start to Stop", () =>
  withGame([script(sentries(3))], async (page) => {
    const press = (name) => page.locator("#panel-profile").getByRole("button", { name }).click();
    const shows = (text) => page.locator("#panel-profile", { hasText: text }).waitFor();
    await status(page, "Paused");
    await go(page, { panel: "profile" });
    await press("Start");
    await shows("then press Refresh");
    for (const tick of [1, 2]) {
      await button(page, "Step").click();
      await atTick(page, tick);
    }
    await press("Stop");
    await shows(/Start.*2 ticks, /);
    await page.fill(".profile-search", "rest.update");
    await settle(page);
    assert.equal(await page.innerText("#panel-profile .list-row > :nth-child(5)"), "6");
  }));
