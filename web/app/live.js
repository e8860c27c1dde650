// Keeps the page's choices and a running game in step: the film, the watched agent, and the place
// where a break has paused it.

import { findAgents, followGame, game, onGame, order } from "../film/live.js";
import { chooseAgent, seek, selectAct, setFilm, state, subscribe, touch } from "./state.js";

/** @import { Film } from "../film/types.js" */

/** The agent that is to be chosen once the film has it, or 0. */
let wanted = 0;
let shownHit = "";
/** @type {Film | undefined} the last in which somebody has been chosen for the user */
let greeted;

/** Chooses any living agent. In a crowd, it is filmed from now on. @param {number} id */
export function watch(id) {
  wanted = id;
  if (game.state.crowd) {
    seek(Infinity);
    order("watch", { agent: id });
  }
  return chooseWanted();
}

async function chooseWanted() {
  const id = wanted;
  if (!state.film.agent(id)) return;
  wanted = 0;
  await chooseAgent(id);
  const { hit } = game.state;
  if (hit?.agent === id)
    selectAct(state.track?.runs.findLast((run) => run.act.path === hit.act)?.act ?? null);
}

function follow() {
  const { hit, tick } = game.state;
  const before = shownHit;
  shownHit = hit ? `${tick} ${hit.agent} ${hit.act}` : "";
  if (hit && shownHit !== before) {
    seek(Infinity);
    watch(hit.agent);
  } else if (greeted !== state.film && game.state.crowd) watchSomebody();
  else chooseWanted();
  touch("film");
}

/** @param {Film} film */
function replaceFilm(film) {
  wanted ||= state.agent?.id ?? 0;
  setFilm(film);
  chooseAgent(null).then(chooseWanted);
}

/** A crowd's film has nobody in it until somebody is watched. */
async function watchSomebody() {
  greeted = state.film;
  const id = wanted || game.state.watched || (await findAgents("", 0, 1))?.agents[0]?.id;
  if (id) watch(id);
}

/** Resolves once the game's first film is the page's. */
export async function connect() {
  await new Promise((connected, failed) => {
    onGame(() => {
      if (state.film) connected(follow());
      else if (game.state.ended || game.lost) failed(new Error("the game has ended"));
    });
    followGame(replaceFilm).catch((error) => {
      failed(error);
      reportError(error);
    });
  });
  subscribe(({ agent }, changed) => {
    if (changed.has("agent") && agent && game.state.crowd && agent.id !== game.state.watched)
      order("watch", { agent: agent.id });
  });
}
