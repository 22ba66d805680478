// Tags as filters: their labels, their chips, and what a click on one does.

import { button } from "./dom.js";
import { current, go, refine } from "./state.js";

const labels = new Map();
let hasToggled = false;

export function remember(tags) {
  for (const { key, label } of tags) if (label !== key) labels.set(key, label);
}

export const labelOf = (key) => labels.get(key) ?? key;

export const tagsOf = (hit) => hit.keyphrases.map((key, at) => ({ key, label: hit.labels[at] }));

export const chosenKeys = (state) => [...state.keyphrases, ...state.inside];

export const toggled = (keys, key) => (keys.includes(key) ? keys.filter((each) => each !== key) : [...keys, key]);

// A click's action that a double click does only once.
export const once = (act) => () => {
  hasToggled = true;
  act();
};

export const toggling = (key) =>
  once(() => {
    const { view, cluster, keyphrases, inside } = current();
    if (view !== "search") refine({ view: "search", q: "", keyphrases: [key], filters: [] });
    else if (cluster && !keyphrases.includes(key)) go({ inside: toggled(inside, key) });
    else refine({ keyphrases: toggled(keyphrases, key) });
  });

export function tag({ key, label }, state, place) {
  const pressed = String(state.view === "search" && chosenKeys(state).includes(key));
  return button(label, toggling(key), { class: "chip", dir: "auto", "aria-pressed": pressed, "data-focus": `${place} ${key}` });
}

// A double click's second half would undo the first, or land on whatever has been drawn there since.
addEventListener(
  "click",
  (event) => {
    if (event.detail <= 1) hasToggled = false;
    if (!hasToggled) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
