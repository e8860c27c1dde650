// The frame and its own panels, on a scene whose every tick can be worked out by hand.

import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import { finish, go, script, settle, view, withPage } from "./harness.mjs";

after(finish);

// The step runs before each tick. Tom eats while 10 <= clock < 20 and from 30 to 39. Jit turns
// on every tick from 20. Oops fails at 15 and 25, and only the first is reported.
const house = script(`local wits = require "wits"
local function forever(name) return wits.wait(1000):named(name) end
local keys = { name = "", clock = 0, tens = 0 }
local function brain(name, root) return wits.brain { name = name, blackboard = keys, root = root } end
local cat = brain("cat", wits.priority { wits.guard("tens % 2 == 1", forever "eat"), forever "doze" })
local bird = brain("bird", wits.priority {
  wits.guard("clock >= 20 and clock % 2 == 0", forever "hop"), forever "peck" })
local mouse = brain("mouse", wits.priority {
  wits.guard("clock == 15 or clock == 25", wits.act("nibble", function() error "no cheese" end)),
  forever "hide" })
return wits.scene { name = "House", ticks = 50, dt = 0.2,
  setup = function(world)
    return { clock = 0, world:spawn(cat, { name = "Tom" }), world:spawn(bird, { name = "Jit" }),
      world:spawn(mouse, { name = "Oops" }) }
  end,
  step = function(game)
    game.clock = game.clock + 1
    for _, agent in ipairs(game) do agent.clock, agent.tens = game.clock, game.clock // 10 end
  end,
}`);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settle(page);
}

const tickOf = async (page) => Number(await page.locator("input.tick").inputValue());
const chosen = (page) => page.locator("#panel-agents [aria-selected=true] .agent-name").innerText();
const rows = async (page, id) =>
  (await page.locator(`#panel-${id} .list-row`).allInnerTexts()).map((row) =>
    row.replace(/\s+/g, " ").trim(),
  );

/** The tick after each key. */
async function ticksAfter(page, ...keys) {
  const ticks = [];
  for (const key of keys) {
    await press(page, key);
    ticks.push(await tickOf(page));
  }
  return ticks;
}

describe("the frame", () => {
  it("steps, plays and keeps its place in the address", () =>
    withPage(`${view(house)}#tick=12&agent=2`, async (page) => {
      assert.deepEqual([await tickOf(page), await chosen(page)], [12, "Jit"]);
      const keys = ["ArrowRight", "Shift+ArrowRight", ",", "End", "ArrowRight", "Home"];
      assert.deepEqual(await ticksAfter(page, ...keys), [13, 23, 22, 50, 50, 0]);
      await press(page, "g", "4", "2", "Enter", "]");
      await page.waitForURL(/#tick=42&agent=3$/);
      assert.equal(await page.locator(".transport .time").innerText(), "0:08.40");
      await press(page, ">", ">", "Space");
      await page.waitForURL(/#tick=50&/);
      assert.equal(await page.locator(".play").getAttribute("aria-label"), "Play");
      await page.evaluate(() => (location.hash = "tick=nonsense&agent=1"));
      await page.waitForURL(/#tick=50&agent=1$/);
    }));

  it("lists what agents do, explains it, and jumps to what happened", () =>
    withPage(view(house), async (page) => {
      await go(page, { tick: 12, agent: "Tom" });
      await page.locator("#panel-agents .agent-doing", { hasText: "hide" }).waitFor();
      assert.match(
        (await rows(page, "agents")).join("|"),
        /^Tom 1 eat\|Jit 2 \d+ peck\|Oops 3 1 hide$/,
      );
      assert.match(
        await page.locator("#panel-why").innerText(),
        /^eat runs\s+tens \(1\) % 2 == 1 is true/,
      );
      assert.deepEqual(await ticksAfter(page, "a", "a", "A", "A"), [20, 30, 20, 10]);

      assert.deepEqual(await rows(page, "keys"), ["clock 10", 'name "Tom"', "tens 1"]);
      await press(page, "6", "End");
      assert.deepEqual((await rows(page, "history")).slice(0, 3), [
        "0 0:00.00 0",
        "10 0:02.00 1",
        "20 0:04.00 2",
      ]);
      assert.deepEqual(await ticksAfter(page, "k", "K", "K"), [20, 10, 10]);
      assert.equal(await page.locator(".toast").innerText(), "No earlier change of the key");

      assert.deepEqual(await ticksAfter(page, "e", "e"), [15, 25]);
      assert.equal(await chosen(page), "Oops");
      await press(page, "E");
      await page.getByRole("button", { name: "Traceback" }).click();
      assert.equal((await rows(page, "errors")).length, 1);
      assert.match(
        await page.locator(".traceback").innerText(),
        /no cheese.*stack traceback.*\.lua:9:/s,
      );

      await press(page, "f");
      assert.equal(await chosen(page), "Jit");
      assert.match(
        await page.locator("#panel-why").innerText(),
        /Flaps between (hop and peck|peck and hop)/,
      );
    }));

  it("draws runs in the colours of their endings, and scrubs and zooms", () =>
    withPage(view(house), async (page) => {
      const box = await page.locator("#panel-timeline canvas").boundingBox();
      const x = (tick) => 8 + ((box.width - 20) * tick) / 51;
      const foot = (tick) =>
        page.locator("#panel-timeline canvas").evaluate((canvas, at) => {
          const pixel = [...canvas.getContext("2d").getImageData(at, 39, 1, 1).data].slice(0, 3);
          const hex = `#${pixel.map((n) => n.toString(16).padStart(2, "0")).join("")}`;
          const style = getComputedStyle(canvas);
          return ["cancelled", "running"].find(
            (name) => style.getPropertyValue(`--${name}`) === hex,
          );
        }, x(tick));
      assert.deepEqual(
        [await foot(0.5), await foot(15.5), await foot(50.5)],
        [undefined, "cancelled", "running"],
      );

      await page.mouse.move(box.x + x(15.5), box.y + 32);
      assert.match(
        await page.getByRole("tooltip").innerText(),
        /^eat: cancelled\nFrom tick 10 to 20: 10 ticks, 2 s/,
      );
      await page.mouse.down();
      await page.mouse.move(box.x + x(25.5), box.y + 32);
      await page.mouse.up();
      assert.deepEqual(await ticksAfter(page, "a", "A", "+"), [30, 10, 10]); // only starts of "eat"

      // Twice as close about tick 10.5, what was at 30.5 shows tick 20.5.
      await page.mouse.click(box.x + x(30.5), box.y + 10);
      await settle(page);
      assert.equal(await tickOf(page), 20);

      await go(page, { panel: "crowd" });
      await page.mouse.click(box.x + 20, box.y + 24 + 2.5 * 18);
      await page.waitForURL(/agent=3$/);
    }));

  it("names every control, resizes by keyboard, and has readable text in both themes", () =>
    withPage(
      view(house),
      async (page) => {
        const nameless = await page
          .locator("button, input, select, [tabindex='0']")
          .evaluateAll((controls) =>
            controls
              .filter(
                (each) =>
                  !(each.ariaLabel || each.textContent || each.title || each.labels?.length),
              )
              .map((each) => each.className),
          );
        assert.deepEqual(nameless, []);

        const width = async () => (await page.locator(".pane-left").boundingBox()).width;
        const before = await width();
        await page.getByRole("separator", { name: "Size of Agents" }).focus();
        await press(page, "ArrowRight");
        assert.equal(Math.round((await width()) - before), 24);
        await press(page, "1", "m");
        assert.equal(await width(), 1280);
        await press(page, "Escape", "?");
        assert.match(await page.getByRole("dialog").innerText(), /Play or pause\s+Space/);
        await press(page, "Escape");

        for (const theme of ["dark", "light"]) {
          assert.equal(await page.locator("html").getAttribute("data-theme"), theme);
          assert.deepEqual(await page.evaluate(poorContrasts), []);
          await press(page, "t");
        }
      },
      { theme: "dark" },
    ));

  it("keeps every control within a narrow window, and stacks the panes in a narrower", () =>
    withPage(view("examples/colony", "--ticks", "20"), async (page) => {
      for (const width of [800, 400]) {
        await page.setViewportSize({ width, height: 800 });
        await settle(page);
        const cut = await page
          .locator("header :is(button, select, input):visible")
          .evaluateAll((all) =>
            all
              .filter((each) => {
                const [own, room] = [each, each.closest(".tools, header")].map((of) =>
                  of.getBoundingClientRect(),
                );
                return own.left < room.left - 1 || own.right > room.right + 1;
              })
              .map((each) => each.ariaLabel ?? each.textContent),
          );
        assert.deepEqual(cut, [], `at ${width}`);
      }
      await press(page, "6");
      const [keys, timeline] = await Promise.all(
        [".pane-keys", ".pane-bottom"].map((pane) => page.locator(pane).boundingBox()),
      );
      assert.ok(keys.width > 380 && keys.y < timeline.y, "a pane's key brings it into sight");
    }));

  it("finds one agent among 10,000, and makes rows only for those in sight", () => {
    const crowd = script(`local wits = require "wits"
      local ant = wits.brain { name = "ant", blackboard = { name = "" }, root = wits.wait(9):named "rest" }
      return wits.scene { name = "Ants", ticks = 2, dt = 1, setup = function(world)
        for i = 1, 10000 do world:spawn(ant, { name = "n" .. i .. "x" }) end
        return {}
      end }`);
    return withPage(view(crowd), async (page) => {
      await press(page, "1", "End");
      assert.equal(await chosen(page), "n10000x");
      assert.ok((await rows(page, "agents")).length < 40);
      await press(page, "/", ..."N777X", "Enter");
      await page.locator("#panel-agents .agent-doing", { hasText: "rest" }).waitFor();
      assert.deepEqual(await rows(page, "agents"), ["n777x 777 rest"]);
      assert.equal(await chosen(page), "n777x");
    });
  });
});

/** The pairs of colours whose contrast, as WCAG 2 defines it, is below 4.5. Runs in the page. */
function poorContrasts() {
  const style = getComputedStyle(document.body);
  const luminance = (name) =>
    style
      .getPropertyValue(`--${name}`)
      .match(/\w\w/g)
      .map((hex) => parseInt(hex, 16) / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
      .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const inks = ["text", "muted", "accent", "success", "failure", "cancelled", "error", "flapping"];
  const grounds = ["surface", "raised", "sunken", "hover", "selected", "on-accent"];
  return inks
    .flatMap((ink) => grounds.map((ground) => [ink, ground]))
    .filter(
      (pair) => !(Math.max(...pair.map(luminance)) / Math.min(...pair.map(luminance)) >= 4.5),
    );
}
