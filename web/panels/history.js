// The selected key over time: a plot, and each change.

import { h, setText } from "../app/dom.js";
import { formatTime, formatValue, plural } from "../app/format.js";
import { virtualTable } from "../app/list.js";
import { timePlot } from "../app/plot.js";
import { countWhile } from "../app/sorted.js";
import { state } from "../app/state.js";
import { series } from "../app/theme.js";
import { stopAt } from "../app/transport.js";
import { level, ownerOf } from "./keys/owners.js";

/** @import { Change, Value } from "../film/types.js" */

/** @type {Change<Value>[]} */
let changes = [];
/** @type {import("./keys/owners.js").Owner | null} */
let owner = null;

const subject = h("span.clip.muted");
const plot = timePlot("The key over time");
const table = virtualTable({
  label: "Changes",
  columns: /** @type {import("../app/list.js").Column<Change<Value>>[]} */ ([
    { title: "Tick", width: "44px", number: true, cell: ({ tick }) => tick },
    {
      title: "Time",
      width: "56px",
      number: true,
      cell: ({ tick }) => formatTime(state.film.time(tick)),
    },
    {
      title: "Value",
      cell({ value }) {
        const text =
          typeof value === "number" ? String(+value.toPrecision(12)) : formatValue(value);
        return h("span.mono", { title: text }, text);
      },
    },
  ]),
  choose: ({ tick }) => stopAt(tick),
});

/** A vector has a line for each axis that it uses. */
function drawPlot() {
  const points = [...changes, { tick: state.film.last + 1, value: changes.at(-1)?.value }];
  const axes = [0, 1, 2].map((axis) =>
    points.map(({ value }) =>
      value && typeof value === "object" && "vec" in value ? level(value.vec[axis]) : null,
    ),
  );
  const levels = points.map(({ value }) => level(value));
  const lines = [levels, ...axes]
    .map((values, index) => ({ values, colour: series(Math.max(0, index - 1)) }))
    .filter(({ values }, index) => values.some((value) => (index ? value : value !== null)));
  plot.element.hidden = !lines.length;
  if (lines.length)
    plot.set(
      points.map(({ tick }) => tick),
      lines,
    );
}

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "history",
  title: "Key history",
  place: "detail",
  order: 60,
  applies: ({ key }) => key !== null,

  mount(element, _, tools) {
    tools.append(subject);
    element.append(plot.element, table.element);
  },

  update({ key, tick }, changed) {
    if (!key) return;
    if (
      owner !== ownerOf(key.owner) ||
      changed.has("key") ||
      changed.has("film") ||
      changed.has("theme")
    ) {
      owner = ownerOf(key.owner);
      changes = owner?.keyHistory(key.name) ?? [];
      const name = key.owner === "agent" ? key.name : `${key.owner}.${key.name}`;
      setText(subject, `${name} · ${plural(Math.max(0, changes.length - 1), "change")}`);
      drawPlot();
    }
    plot.setTick(tick);
    table.set(changes, changes[countWhile(changes, (change) => change.tick <= tick) - 1]);
  },
};
