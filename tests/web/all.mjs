// Runs every test file of this folder in one process, which spares starting a browser for each.

import { readdirSync } from "node:fs";

const names = readdirSync(new URL(".", import.meta.url)).filter((name) =>
  name.endsWith(".test.mjs"),
);
for (const name of names.sort()) await import(`./${name}`);
