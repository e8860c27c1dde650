// One channel of a track: a value that changes over time. src/inspect/tracks.h has the encoding.
// Nothing is decoded until it is asked for, and then only the ticks and a few checkpoints are kept.

/** @template T @typedef {import("./types.js").Change<T>} Change */

const RECORD_NUMBERS = 0;
const RECORD_UNSET = 2;
const RECORD_FIRST = 3;
const CODE_NEAR = 1;
const CODE_WHOLE = 2;
const CODE_RAW = 3;
const HOLE_NUMBER = "\u0001";
// eslint-disable-next-line no-control-regex
const HOLES = /([\u0001\u0002])/;
const CHECKPOINT_EVERY = 64;
const POWERS_OF_TEN = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7];

const scratch = new DataView(new ArrayBuffer(8));

export class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  varint() {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte & 127) * scale;
      if (!(byte > 127)) return number;
    }
  }

  double() {
    for (let i = 0; i < 8; i++) scratch.setUint8(i, this.bytes[this.at++]);
    return scratch.getFloat64(0, true);
  }
}

/** @param {number} code */
const unzigzag = (code) => (code % 2 ? -(code + 1) / 2 : code / 2);

/**
 * The double whose bits are those of `number`, plus `steps`.
 * @param {number} number
 * @param {number} steps
 */
function nudge(number, steps) {
  scratch.setFloat64(0, number);
  const low = scratch.getUint32(4) + steps;
  scratch.setUint32(0, scratch.getUint32(0) + Math.floor(low / 2 ** 32));
  scratch.setUint32(4, low);
  return scratch.getFloat64(0);
}

/** @param {number} billionths */
function figure(billionths) {
  const digits = String(billionths).padStart(10, "0");
  const decimals = digits.slice(-9).replace(/0+$/, "");
  return digits.slice(0, -9) + (decimals && "." + decimals);
}

/** @param {any} key */
const rank = (key) => ["number", "string", "boolean", "object"].indexOf(typeof key);

/**
 * @param {string} _name
 * @param {any} value
 */
function sortTables(_name, value) {
  if (Array.isArray(value?.table)) {
    const entries = /** @type {any[][]} */ (value.table);
    entries.sort(([a], [b]) => rank(a) - rank(b) || (a < b ? -1 : a > b ? 1 : 0));
  }
  return value;
}

/** JSON with holes for numbers. A name is one with none. */
export class Shape {
  /** @param {string} json */
  constructor(json) {
    this.parts = json.split(HOLES);
    this.holes = this.parts.length >> 1;
    this.reviver = json.includes('{"table":[') ? sortTables : undefined;
  }

  /** @param {number[]} numbers */
  fill(numbers = []) {
    let json = this.parts[0];
    for (let i = 0; i < this.holes; i++) {
      json += this.parts[2 * i + 1] === HOLE_NUMBER ? numbers[i] : figure(numbers[i]);
      json += this.parts[2 * i + 2];
    }
    return JSON.parse(json, this.reviver);
  }
}

/** Where the reading of a channel stands. */
class Cursor {
  count = 0; // of records read
  at = 0;
  tick = 0;
  /** @type {Shape | null} */
  shape = null;
  /** @type {number[]} */
  numbers = [];
  /** @type {number[]} */
  steps = [];

  copy() {
    const numbers = [...this.numbers];
    return Object.assign(new Cursor(), this, { numbers, steps: [...this.steps] });
  }

  /**
   * @param {Reader} from
   * @param {(position: number) => Shape} shapeAt
   */
  read(from, shapeAt) {
    from.at = this.at;
    const head = from.varint();
    const mode = head % 4;
    if (mode === RECORD_FIRST) this.tick = this.numbers.length = this.steps.length = 0;
    this.tick += (head - mode) / 4;
    if (mode !== RECORD_NUMBERS) this.shape = mode === RECORD_UNSET ? null : shapeAt(from.varint());
    for (let i = 0; this.shape && i < this.shape.holes; i++) this.readNumber(from, i);
    this.at = from.at;
    this.count++;
  }

  /**
   * @param {Reader} from
   * @param {number} hole
   */
  readNumber(from, hole) {
    const code = from.varint();
    const kind = code % 4;
    const rest = (code - kind) / 4;
    const last = this.numbers[hole] ?? 0;
    let number = last;
    if (kind === CODE_NEAR) {
      number = nudge(last + (this.steps[hole] ?? 0), unzigzag(rest));
    } else if (kind === CODE_WHOLE) {
      number = Math.trunc(last) + unzigzag(Math.floor(rest / 8)) * POWERS_OF_TEN[rest % 8];
    } else if (kind === CODE_RAW) {
      number = from.double();
    }
    this.numbers[hole] = number;
    this.steps[hole] = number - last;
  }
}

/**
 * How many of the sorted `ticks` are at or before `tick`.
 * @param {ArrayLike<number>} ticks
 * @param {number} tick
 */
function countUpTo(ticks, tick) {
  let low = 0;
  for (let high = ticks.length; low < high;) {
    const middle = (low + high) >> 1;
    if (ticks[middle] <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Channel {
  #reader = new Reader(new Uint8Array(0));
  #size = 0;
  /** @type {number[]} */
  #ticks = [];
  /** @type {Cursor[]} */
  #checkpoints = [];
  #end = new Cursor();
  #cursor = new Cursor();
  /** @type {{count: number, value: any}} */
  #latest = { count: 0, value: undefined };
  #shapeAt;

  /** @param {(position: number) => Shape} shapeAt */
  constructor(shapeAt) {
    this.#shapeAt = shapeAt;
  }

  /** @param {Uint8Array} records */
  add(records) {
    const { bytes } = this.#reader;
    if (!this.#size) {
      this.#reader.bytes = records;
    } else {
      if (this.#size + records.length > bytes.length) {
        this.#reader.bytes = new Uint8Array(Math.ceil((this.#size + records.length) * 1.5));
        this.#reader.bytes.set(bytes);
      }
      this.#reader.bytes.set(records, this.#size);
    }
    this.#size += records.length;
  }

  /** The tick of each record. */
  get ticks() {
    const end = this.#end;
    while (end.at < this.#size) {
      if (end.count % CHECKPOINT_EVERY === 0) this.#checkpoints.push(end.copy());
      end.read(this.#reader, this.#shapeAt);
      this.#ticks.push(end.tick);
    }
    return this.#ticks;
  }

  /**
   * @param {number} tick
   * @returns {any} undefined for nothing
   */
  at(tick) {
    const count = countUpTo(this.ticks, tick);
    if (!count) return undefined;
    if (count !== this.#latest.count) {
      if (this.#cursor.count > count || this.#cursor.count < count - CHECKPOINT_EVERY) {
        this.#cursor = this.#checkpoints[Math.floor((count - 1) / CHECKPOINT_EVERY)].copy();
      }
      const cursor = this.#cursor;
      while (cursor.count < count) cursor.read(this.#reader, this.#shapeAt);
      this.#latest = { count, value: cursor.shape?.fill(cursor.numbers) };
    }
    return this.#latest.value;
  }

  /**
   * From the one that holds at `from`.
   * @returns {Change<any>[]}
   */
  changes(from = 0, to = Infinity) {
    const { ticks } = this;
    const found = [];
    const end = countUpTo(ticks, to);
    for (let i = Math.max(countUpTo(ticks, from) - 1, 0); i < end; i++) {
      if (ticks[i] !== ticks[i + 1]) found.push({ tick: ticks[i], value: this.at(ticks[i]) });
    }
    return found;
  }

  /** For a channel of events: takes those that have come since the last call. */
  takeEvents() {
    const from = this.#reader;
    const end = this.#end;
    const events = [];
    for (from.at = end.at; from.at < this.#size; end.at = from.at) {
      const head = from.varint();
      end.tick = (head % 4 === RECORD_FIRST ? 0 : end.tick) + Math.floor(head / 4);
      events.push({ tick: end.tick, event: from.varint() });
    }
    return events;
  }
}
