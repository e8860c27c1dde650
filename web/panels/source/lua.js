// Splits Lua into the pieces that are coloured. It need not be valid.

/** @typedef {{text: string, kind: string}} Piece `kind` is empty for plain text */

const KEYWORDS = `and break do else elseif end false for function goto if in local nil not or repeat
  return then true until while`.split(/\s+/);

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>--(?:\[(?<c>=*)\[[^]*?(?:\]\k<c>\]|$)|[^\n]*))`,
    String.raw`(?<string>\[(?<s>=*)\[[^]*?(?:\]\k<s>\]|$)|(?<q>["'])(?:\\[^]|(?!\k<q>)[^\\\n])*\k<q>?)`,
    String.raw`(?<number>\b\d(?:[eEpP][+-]|\w|\.(?!\.))*)`,
    String.raw`(?<keyword>\b(?:${KEYWORDS.join("|")})\b)`,
  ].join("|"),
  "g",
);
const KINDS = ["comment", "string", "number", "keyword"];

/** The pieces of each line, which joined are that line. @param {string[]} lines */
export function piecesOf(lines) {
  const source = lines.join("\n");
  /** @type {Piece[][]} */
  const rows = [[]];
  const add = (/** @type {string} */ span, kind = "") =>
    span.split("\n").forEach((text, i) => {
      if (i) rows.push([]);
      if (text) rows[rows.length - 1].push({ text, kind });
    });
  let at = 0;
  for (const { 0: text, index, groups } of source.matchAll(TOKEN)) {
    add(source.slice(at, index));
    add(
      text,
      KINDS.find((kind) => groups?.[kind]),
    );
    at = index + text.length;
  }
  add(source.slice(at));
  return rows;
}
