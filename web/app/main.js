// Opens the page's film and builds the frame round it.

import { openFilm } from "../film/film.js";
import { followAddress } from "./address.js";
import { frame } from "./frame.js";
import { connect } from "./live.js";
import { listenForShortcuts } from "./shortcuts.js";
import { chooseAgent, flush, seek, setFilm, state, TOPICS, touch } from "./state.js";
import { followSystemTheme, seriesOf } from "./theme.js";

/** @param {import("./panes.js").Panel[]} panels */
export async function start(panels) {
  followSystemTheme();
  const data = document.getElementById("film");
  if (data?.textContent.trim() || location.protocol !== "http:")
    setFilm(await openFilm(data?.textContent ?? ""));
  else await connect();
  data?.remove();
  const { film } = state;
  for (const { brain } of film.agents) seriesOf(brain); // so that brains' colours differ
  if (!film.live) seek(film.first + 1); // before its first tick, no agent has done anything
  await followAddress();
  const thinkers = film.agents.filter((agent) => agent.thinks);
  const first = thinkers.find((agent) => agent.name) ?? thinkers[0] ?? film.agents[0];
  if (!state.agent && first) await chooseAgent(first.id);

  document.body.prepend(frame(panels));
  listenForShortcuts();
  touch(...TOPICS);
  flush();
  document.getElementById("notice")?.remove();
}
