// What the panels know of a film. Treat all of it as read-only: values are shared.
//
//   const film = await openFilm(text);   // from ./film.js; `text` is lines from film_pack
//   await film.append(moreText);         // a live film; then each onChange listener is called
//
// A tick means the end of that tick. Every query takes any tick from `first` to `last`.

/**
 * What a key or a field holds. A table's entries are sorted by key, numbers first; `cut` says that
 * it had too many to keep. `other` is in words: "a function".
 * @typedef {null | boolean | number | string | VecValue | AgentValue | PathValue | TableValue
 *   | OtherValue} Value
 * @typedef {[number, number, number]} Vec
 * @typedef {{vec: Vec}} VecValue
 * @typedef {{agent: number}} AgentValue
 * @typedef {{path: {to: Vec, move: string}[], cost: number, partial: boolean}} PathValue
 * @typedef {{table: [Value, Value][], cut?: boolean}} TableValue
 * @typedef {{other: string}} OtherValue
 */

/**
 * A value holds from its tick until the next change. `undefined` is none.
 * @template T
 * @typedef {{tick: number, value: T | undefined}} Change
 */

/**
 * One act of one brain. The object is the same at every tick and for every agent. An act chosen at
 * run time has one for each place where it runs.
 * @typedef {object} Act
 * @property {number} id its place in `film.acts`
 * @property {string} kind
 * @property {string | null} name
 * @property {string} label its name, or else its kind
 * @property {string} path
 * @property {string} where "file:line"
 * @property {any} details what its kind tells once, or null
 * @property {Act | null} parent for the root of a nested act, the act that runs it
 * @property {Act[]} children as written, so without a nested act
 * @property {number} depth the number of acts above it
 * @property {boolean} nested it is the root of an act chosen at run time
 * @property {boolean} standsIn it is a script's stand-in for the host act above it
 * @property {boolean} part it is a part of its parent, as a state is of a machine
 */

/**
 * @typedef {object} Reason
 * @property {string} text
 * @property {boolean} [result] of a condition
 * @property {string} [source] of a condition that is an expression
 * @property {Record<string, Value>} [values] of what that mentions
 * @property {number} [score]
 * @property {number} [input]
 * @property {boolean} [factor] it is a factor of the score before it
 */

/** @typedef {"idle" | "running" | "suspended" | "success" | "failure"} Status */

/**
 * @typedef {object} ActView
 * @property {Act} act
 * @property {Status} status
 * @property {Record<string, Value>} state its fields and its own keys, if they are set
 * @property {Reason[]} reasons
 * @property {any} details what its kind tells at this tick, or null
 * @property {ActView[]} children a nested act comes last
 */

/**
 * A run may start and end in one tick. Runs of conditions that ended at once are left out.
 * @typedef {object} Run
 * @property {Act} act
 * @property {number} start for one that was under way when filming began, that tick
 * @property {number | null} end null while it goes on
 * @property {"success" | "failure" | "cancelled" | "error" | "despawned" | "reloaded" | null} reason
 *   null too if filming stopped before it ended
 * @property {{start: number, end: number | null}[]} pauses while it was suspended
 */

/**
 * A stretch in which an agent kept turning from one act to another and back.
 * @typedef {object} Flap
 * @property {[Act, Act]} acts
 * @property {number} start
 * @property {number} end
 * @property {number} count of turns
 */

/**
 * @typedef {object} Agent
 * @property {number} id
 * @property {string | null} name the last that its key `name` held
 * @property {string} brain the last that it had
 * @property {Change<string>[]} brains each that it had, and each reload
 * @property {number} born the first tick at which it is there
 * @property {number | null} gone the first at which it is not
 * @property {boolean} thinks it has had a brain with a root
 * @property {number} errors
 * @property {number} flapping the turns of all its flaps
 * @property {Flap[]} flaps
 */

/**
 * @typedef {object} ScriptError
 * @property {number} tick
 * @property {number | null} agent its id
 * @property {Act | null} act
 * @property {string} message with the agent and the act, and without the traceback
 * @property {string} cause the script's own words
 * @property {string} traceback
 */

/**
 * One agent's history. A live film adds to it in place.
 * @typedef {object} Track
 * @property {(tick: number) => ActView | null} tree null if it has no root, or was not filmed then
 * @property {(tick: number) => string} why "" if it was not filmed then
 * @property {(tick: number) => Record<string, Value>} keys a declared key that is unset is null
 * @property {(name: string) => Change<Value>[]} keyHistory
 * @property {Run[]} runs in the order of their starts
 * @property {(act: Act | number, what: "status" | "state" | "reasons" | "details") => Change<any>[]}
 *   history of that property of its ActView
 */

/**
 * The world's history. `keys` are the world's own. Channels are those of src/inspect/film.h. The
 * channel "squad", by number, holds {name, members: ids, keys}.
 * @typedef {object} WorldTrack
 * @property {(tick: number) => Record<string, Value>} keys
 * @property {(name: string) => Change<Value>[]} keyHistory
 * @property {(name: string, number: number, tick: number) => any} get undefined for nothing; the
 *   same object as the last time, if it has not changed
 * @property {(name: string, tick: number) => Map<number, any>} all by number
 * @property {(name: string, number: number, from?: number, to?: number) => Change<any>[]} changes
 *   from the one that holds at `from`
 */

/**
 * @typedef {object} Film
 * @property {string} title
 * @property {boolean} live
 * @property {number} first
 * @property {number} last
 * @property {(tick: number) => number} time seconds of game time
 * @property {Agent[]} agents by id, which is the order in which they came
 * @property {(id: number) => Agent | undefined} agent
 * @property {Act[]} acts by id
 * @property {ScriptError[]} errors
 * @property {(where: string, tick?: number) => string[] | null} source all the lines of a "file:line"
 *   or a file, as it was at a tick
 * @property {(id: number) => Promise<Track>} track
 * @property {WorldTrack} world
 * @property {Record<string, any>} notes from film_note
 * @property {any} profile the note "profile", or null
 * @property {(text: string) => Promise<void>} append
 * @property {(listener: () => void) => () => void} onChange gives a function that ends it
 */

export {};
