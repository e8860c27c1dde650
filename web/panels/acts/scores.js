// The scores of a utility's options over a whole film, with its threshold and the option that ran.

import { svg } from "../../app/dom.js";
import { timePlot } from "../../app/plot.js";
import { state } from "../../app/state.js";
import { seriesOf } from "../../app/theme.js";
import { parametersOf } from "./words.js";

/** @import { Act, Change, Track } from "../../film/types.js" */

/** What holds at each of some rising ticks. @param {Change<any>[]} changes @param {number[]} ticks */
function sample(changes, ticks) {
  let passed = 0;
  return ticks.map((tick) => {
    while (changes[passed]?.tick <= tick) passed++;
    return changes[passed - 1]?.value;
  });
}

/** An option has no score while its owner is not being ticked. @param {Track} track @param {Act} owner @param {Act[]} options */
export function scoreHistory(track, owner, options) {
  const statuses = track.history(owner, "status");
  const states = options.map((option) => track.history(option, "state"));
  const moments = [statuses, ...states].flat().map(({ tick }) => tick);
  const ticks = [...new Set([state.film.first, ...moments, state.film.last])].sort((a, b) => a - b);
  const ticked = sample(statuses, ticks).map(
    (status) => status && status !== "idle" && status !== "suspended",
  );
  const scores = states.map((changes) =>
    sample(changes, ticks).map((held, i) => (ticked[i] ? (held?.score ?? 0) : null)),
  );
  return { ticks, scores };
}

/** A strip in the colour of the option that runs. @param {Track} track @param {Act[]} options */
function runningStrip(track, options) {
  const { first, last } = state.film;
  const paths = options.map((option) => {
    const changes = track.history(option, "status");
    const spans = changes.map(({ tick, value }, i) =>
      value === "running" || value === "success"
        ? `M${tick},0H${changes[i + 1]?.tick ?? last}V1H${tick}z`
        : "",
    );
    return svg("path", { d: spans.join(""), style: { fill: `var(--${seriesOf(option.label)})` } });
  });
  return svg(
    "svg.utility-strip",
    { viewBox: `${first} 0 ${last - first || 1} 1`, preserveAspectRatio: "none" },
    paths,
  );
}

export function scorePlot() {
  const plot = timePlot("Each option's score over time");
  return {
    ...plot,
    /** @param {Track} track @param {Act} owner @param {Act[]} options */
    show(track, owner, options) {
      const { ticks, scores } = scoreHistory(track, owner, options);
      const threshold = parametersOf(owner).threshold ?? 0;
      plot.set(ticks, [
        { colour: "muted", dashed: true, values: ticks.map(() => threshold) },
        ...scores.map((values, i) => ({ colour: seriesOf(options[i].label), values })),
      ]);
      plot.element.querySelector(".utility-strip")?.remove();
      plot.element.querySelector(".u-over")?.append(runningStrip(track, options));
    },
  };
}
