// The changes that an editor has marked and not yet saved. They outlast a reload of the tab.

import { stored } from "./api.js";

const VERBS = { block: "Block", merge: "Merge", boost: "Boost", prefer: "Always put first", label: "Label", capitals: "Require the capitals of" };
export const INTO = { merge: "into", label: "as" };

// These make a phrase name only a subject, or only a theme.
export const PREFIXES = { subjects: "subject:", theme: "theme:" };
const PREFIX = /^(subject|theme):/;

export const withoutPrefix = (phrase) => phrase.replace(PREFIX, "");

const quoted = (phrase) => `${PREFIX.test(phrase) ? `the ${PREFIX.exec(phrase)[1]} ` : ""}“${withoutPrefix(phrase)}”`;

export const worded = ({ kind, phrase, into }) =>
  `${VERBS[kind]} ${quoted(phrase)}${into ? ` ${INTO[kind]} ${kind === "merge" ? quoted(into) : `“${into}”`}` : ""}`;

export const lines = ({ added, removed }) => [...removed.map((each) => `Remove: ${worded(each)}`), ...added.map(worded)];

// A phrase is either blocked or merged, so one takes the other's place.
const placeOf = ({ kind, phrase }) => `${kind.replace("merge", "block")} ${phrase.toLowerCase()}`;
const without = (entries, others) => {
  const places = new Set(others.map(placeOf));
  return entries.filter((each) => !places.has(placeOf(each)));
};

export class Draft extends EventTarget {
  added = [];
  removed = [];
  // The vocabulary's revision when the editor began. The server compares it with later edits.
  revision = 0;
  #name;

  constructor(index) {
    super();
    this.#name = `enricher-draft ${index}`;
    Object.assign(this, stored((storage) => JSON.parse(storage.getItem(this.#name))));
  }

  get size() {
    return this.added.length + this.removed.length;
  }

  // The request for these changes, and for some `more` entries.
  body(more = []) {
    return { added: [...without(this.added, more), ...more], removed: this.removed, revision: this.revision };
  }

  add(entries, part = "added") {
    const plain = entries.map(({ kind, phrase, into = "" }) => ({ kind, phrase, into }));
    this.change({ [part]: [...without(this[part], plain), ...plain] });
  }

  drop(test) {
    this.change({ added: this.added.filter((each) => !test(each)), removed: this.removed.filter((each) => !test(each)) });
  }

  change(changes) {
    Object.assign(this, changes);
    const { added, removed, revision } = this;
    stored((storage) => storage.setItem(this.#name, JSON.stringify({ added, removed, revision })));
    this.dispatchEvent(new Event("change"));
  }
}
