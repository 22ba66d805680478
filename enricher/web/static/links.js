// Links from any view to a tag's documents, and to one document.

import { link } from "./state.js";
import { remember } from "./tags.js";

export const TITLES = {
  keyphrases: "Keyphrases",
  theme: "Themes",
  subjects: "Subjects",
  people: "People",
  organizations: "Organisations",
  places: "Places",
};

// Outside the keyphrases, a filter stands in the URL as its field, a colon and its key.
export const filterOf = (field, { key, label }) => ({ key: field === "keyphrases" ? key : `${field}:${key}`, label });

export function tagLink(field, tag, attributes = {}, within = []) {
  const filter = filterOf(field, tag);
  remember([filter]);
  const chosen = field === "keyphrases" ? { keyphrases: [filter.key], filters: within } : { keyphrases: [], filters: [...within, filter.key] };
  const search = { view: "search", q: "", page: 1, cluster: "", inside: [], ...chosen };
  return link(tag.label, search, { dir: "auto", title: tag.label, "data-focus": `link ${within} ${filter.key}`, ...attributes });
}

export const opening = (hit, index) => ({ view: "document", id: hit.id, within: hit.index === index ? "" : hit.index });

export const documentLink = (hit, index, attributes = {}) =>
  link(hit.title || hit.passages?.[0]?.slice(0, 120) || hit.id, opening(hit, index), { dir: "auto", ...attributes });
