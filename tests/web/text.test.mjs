// Whatever a script calls things, the page shows it as text, and it asks the network for nothing.

import assert from "node:assert/strict";
import { after, it } from "node:test";
import { finish, go, script, settle, view, withPage } from "./harness.mjs";

after(finish);

const MARKUP = `</script><!--<img src=x onerror="window.ran=1"><i id='planted'>&amp;`;

const scene = script(`local wits = require "wits"
local markup = [==[${MARKUP}]==]
local brain = wits.brain { name = markup, open = true,
  blackboard = { name = markup, said = markup, bag = { [markup] = markup }, n = 1,
    pos = wits.vec(1, 1) },
  root = wits.parallel {
    wits.utility { { name = markup, run = wits.wait(9):named(markup), { input = "n" } } },
    wits.machine { initial = markup, states = { [markup] = { { to = markup, on = markup } } } },
    wits.desires { { name = markup, run = wits.act("say", function(self) self:wait(9) end)(markup) } },
    wits.act(markup, function(self)
      self[markup], self.__proto__, self.constructor = markup, 1, 2
      self:wait(2)
      error(markup)
    end),
  } }
return wits.scene { name = markup, ticks = 4, dt = 1,
  setup = function(world) return { world:spawn(brain) } end }`);

it("shows markup from scripts as text in every panel, and makes no request", () =>
  withPage(view(scene), async (page) => {
    await page.setViewportSize({ width: 1280, height: 1200 }); // rows out of sight are not made
    await go(page, { tick: 2 });
    await page.locator("#panel-keys .list-row", { hasText: "said" }).click();
    await settle(page);
    const texts = {};
    for (const tab of await page
      .locator(".tab:not([hidden])")
      .evaluateAll((tabs) => tabs.map((each) => each.id))) {
      const id = tab.replace("tab-", "");
      await go(page, { panel: id });
      texts[id] = await page.locator(`#panel-${id}`).textContent();
    }
    for (const id of [
      "agents",
      "why",
      "keys",
      "errors",
      "machine",
      "utility",
      "plan",
      "source",
      "map",
    ])
      assert.ok(texts[id].includes(MARKUP), id);
    assert.ok(texts.history.includes(JSON.stringify(MARKUP)));
    assert.match(texts.keys, /__proto__1.*constructor2/s);
    assert.equal(await page.title(), `${MARKUP} · Wits inspector`);
    assert.equal(await page.locator("img, #planted").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
    assert.deepEqual(
      page.requests.filter((url) => !url.startsWith("data:")),
      [view(scene)],
    );
  }));
