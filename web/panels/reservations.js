// Who has reserved what, at a tick.

import { empty } from "../app/dom.js";
import { agentName, formatNumber, formatValue } from "../app/format.js";
import { virtualTable } from "../app/list.js";
import { chooseAgent } from "../app/state.js";
import { uses } from "./scenery/channels.js";

/** @import { Claim } from "./scenery/channels.js" */
/** @typedef {Claim & {holder: number}} Row */

/** @param {Row} row */
const thingOf = ({ thing, key }) => (key ? `${key} in ` : "") + formatValue(thing);

/** @type {Row | undefined} */
let picked;

const table = virtualTable({
  label: "Reservations",
  /** @type {import("../app/list.js").Column<Row>[]} */
  columns: [
    { title: "What", width: "2fr", cell: thingOf, sort: thingOf },
    { title: "Amount", width: "60px", number: true, cell: ({ amount }) => formatNumber(amount) },
    { title: "Held by", cell: ({ holder }) => agentName(holder), sort: ({ holder }) => holder },
    {
      title: "State",
      width: "2fr",
      cell: ({ lapsed }) => (lapsed ? "let go while its act is suspended" : "held"),
    },
  ],
  choose(row) {
    picked = row;
    chooseAgent(row.holder);
  },
});
const nothing = empty("Nothing is reserved at this tick.");

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "reservations",
  title: "Reservations",
  place: "detail",
  order: 45,
  applies: () => !!uses().claims,
  mount: (element) => element.append(table.element, nothing),
  update({ film, tick, agent }) {
    /** @type {Row[]} */
    const rows = [...film.world.all("claims", tick)].flatMap(([holder, claims]) =>
      claims.map((/** @type {Claim} */ claim) => ({ ...claim, holder })),
    );
    const own = rows.filter(({ holder }) => holder === agent?.id);
    table.element.hidden = !rows.length;
    nothing.hidden = rows.length > 0;
    table.set(rows, own.find((row) => picked && thingOf(row) === thingOf(picked)) ?? own[0]);
  },
};
