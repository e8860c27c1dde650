// Takes the picture of the inspector that the README shows. scripts/screenshot runs it.

import { finish, go, screenshot, view, withPage } from "./harness.mjs";

try {
  await withPage(
    view("examples/guards", "--", "utility"),
    async (page) => {
      await go(page, { tick: 150, agent: "Ada" });
      await page.waitForTimeout(1000); // the list of agents fills in between frames
      await screenshot(page, process.argv[2]);
    },
    { theme: "dark", width: 1360, height: 820 },
  );
} finally {
  await finish();
}
