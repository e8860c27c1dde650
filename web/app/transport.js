// Plays, pauses and steps through the film, and shows its tick and time.

import { game, order } from "../film/live.js";
import { fill, h, icon, iconButton, setText } from "./dom.js";
import { formatTime } from "./format.js";
import { shortcut } from "./shortcuts.js";
import { flush, seek, setPlaying, state, subscribe } from "./state.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10, 30];

const speed = /** @type {HTMLSelectElement} */ (
  h(
    "select",
    { "aria-label": "Speed", title: "Speed" },
    SPEEDS.map((value) => h("option", { value, selected: value === 1 }, `${value}×`)),
  )
);

/** Pauses at a tick. @param {number} tick */
export function stopAt(tick) {
  setPlaying(false);
  seek(tick);
}

let request = 0;

/** At the newest tick of a running game, to play or pause is to do that to the game. */
const drivesGame = () =>
  state.film.live && !game.state.ended && !state.playing && state.tick === state.film.last;

/** Plays in game time. A tick that took none counts as a sixtieth of a second. */
function togglePlay() {
  if (drivesGame()) return void order(game.state.paused ? "continue" : "pause");
  setPlaying(!state.playing);
  if (state.playing && state.tick === state.film.last) seek(state.film.first);
  let [then, owed] = [performance.now(), 0];

  /** @param {number} now */
  function advance(now) {
    if (!state.playing) return;
    const { film } = state;
    owed += (Math.max(0, Math.min(now - then, 250)) / 1000) * Number(speed.value);
    then = now;
    let tick = state.tick;
    for (; tick < film.last; tick++) {
      const length = Math.max(0, film.time(tick + 1) - film.time(tick)) || 1 / 60;
      if (length > owed) break;
      owed -= length;
    }
    if (tick === film.last) stopAt(tick);
    else seek(tick);
    flush();
    request = requestAnimationFrame(advance);
  }
  cancelAnimationFrame(request);
  request = requestAnimationFrame(advance);
}

export function transport() {
  const step = (/** @type {number} */ ticks) => () => stopAt(state.tick + ticks);
  const hasten = (/** @type {number} */ by) => () =>
    (speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + by, SPEEDS.length - 1)));
  const play = h("button.play", { onclick: togglePlay, title: "Play or pause (Space)" });
  const [last, time] = [h("span.muted"), h("span.time", { title: "Game time" })];
  const tick = /** @type {HTMLInputElement} */ (
    h("input.tick", { "aria-label": "Tick", inputmode: "numeric" })
  );
  const enter = () => {
    if (tick.value.trim()) stopAt(Number(tick.value));
    tick.value = String(state.tick);
  };
  tick.addEventListener("change", enter);
  tick.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") tick.value = String(state.tick);
    if (key === "Enter" || key === "Escape") tick.blur();
  });

  shortcut("Time", "Play or pause", { Space: togglePlay });
  shortcut("Time", "A tick back, on", {
    ArrowLeft: step(-1),
    ArrowRight: step(1),
    ",": step(-1),
    ".": step(1),
  });
  shortcut("Time", "Ten ticks back, on", {
    "Shift+ArrowLeft": step(-10),
    "Shift+ArrowRight": step(10),
  });
  shortcut("Time", "The first tick, the last", { Home: step(-Infinity), End: step(Infinity) });
  shortcut("Time", "Slower, faster", { "<": hasten(-1), ">": hasten(1) });
  shortcut("Time", "Type a tick", { g: () => (tick.focus(), tick.select()) });

  subscribe(({ film, playing }) => {
    if (document.activeElement !== tick) tick.value = String(state.tick);
    setText(last, `of ${film.last}`);
    setText(time, formatTime(film.time(state.tick)));
    const moving = playing || (drivesGame() && !game.state.paused);
    const label = moving ? "Pause" : "Play";
    if (play.ariaLabel !== label) fill(play, icon(moving ? "pause" : "play")).ariaLabel = label;
  });

  return h(
    "div.line.transport",
    { role: "group", "aria-label": "Playback" },
    iconButton("first", "First tick (Home)", step(-Infinity)),
    iconButton("left", "A tick back (←)", step(-1)),
    play,
    iconButton("right", "A tick on (→)", step(1)),
    iconButton("last", "Last tick (End)", step(Infinity)),
    speed,
    h("label.line.muted.tick-label", null, "Tick", tick),
    last,
    time,
  );
}
