// The topic graph view: a pasted text, the options to tag it with, and its keyphrases with their reasons.

import { call, stored } from "./api.js";
import { button, byId, counted, fill, html, keepingFocus, notice, option } from "./dom.js";
import { drawTopics } from "./drawing.js";
import { current, go } from "./state.js";

const EXAMPLE =
  "Coastal towns are restoring salt marshes as a defence against storm surges. A wide salt marsh " +
  "takes the energy out of waves before they reach the sea wall, so the wall can be lower and " +
  "cheaper to maintain. Marsh plants trap sediment at every high tide, which lets the marsh rise " +
  "with the sea level. Engineers breach an old sea wall, and the tide carries sediment and seeds " +
  "onto the farmland behind it. Within a few years, wading birds and young fish return. Farmers " +
  "lose grazing land, but coastal towns gain flood protection that repairs itself after storm surges.";
const HINT = "Larger topics rank higher, and filled ones gave a keyphrase. Choose one, or use the arrow keys, to see its phrases.";
const NO_PHRASES = "Topics are made of noun phrases. Paste a few whole sentences.";
const NO_TOPICS = "It ranks words, so there is no graph of topics. Choose a TopicRank method to see one.";
const OWN_TEXT = "enricher-own-text";

let explained = null;
let chosenTopic = null;
let drawnWidth = 0;
let drawnText = "";
// What the example took the place of. It outlasts a reload.
let ownText = stored((storage) => storage.getItem(OWN_TEXT)) ?? "";

// A text is the example, however it was edited, while it has any of the example's sentences.
const isOwn = (text) => text.trim() && !EXAMPLE.split(". ").some((sentence) => text.includes(sentence));

function setAside(text) {
  ownText = text;
  stored((storage) => storage.setItem(OWN_TEXT, text));
}

function described(topic) {
  const members = topic.members.map(({ phrase, count }) => `${phrase}${count > 1 ? ` ×${count}` : ""}`);
  const reasons = explained.keyphrases.filter((each) => each.topic === topic.id);
  return [
    html("b", {}, `Topic ${topic.rank}, score ${topic.score.toFixed(3)}: `),
    members.join(", "),
    reasons.map(({ label, why }) => html("p", { class: "beside" }, html("b", {}, `${label}: `), why)),
  ];
}

function draw() {
  const canvas = html("div", { class: "canvas" });
  const caption = html("figcaption", { "aria-live": "polite" }, HINT);
  let highlight = () => {};
  const choose = (id, row = null) => {
    const topic = explained.topics.find((each) => each.id === (chosenTopic = id));
    fill(caption, topic ? described(topic) : HINT);
    highlight(id);
    rows.forEach((each, at) => each.classList.toggle("active", topic ? explained.keyphrases[at].topic === id : each === row));
    row?.scrollIntoView({ block: "nearest" });
  };
  const rows = explained.keyphrases.map(({ key, label, score, topic, why }, at) => {
    const content = [html("span", {}, label), " ", html("span", { class: "count" }, score.toFixed(3))];
    const choice = button(content, () => choose(topic, rows[at]), { "data-focus": `keyphrase ${key}` });
    return html("li", {}, choice, html("p", { class: "why" }, why));
  });
  const panel = html("div", { class: "panel" }, html("h2", {}, "Keyphrases"), html("ol", { id: "keyphrases" }, rows));
  const figure = explained.topics.length
    ? html("figure", { class: "panel" }, canvas, caption)
    : notice(`${explained.method} makes no topics`, NO_TOPICS);
  fill(byId("graph"), html("div", { class: "graph" }, panel, figure));
  drawnWidth = innerWidth;
  if (explained.topics.length) highlight = drawTopics(canvas, caption, explained, choose);
  choose(chosenTopic);
}

// With no cluster there is no index to follow, and the server's own options apply.
async function showChoices(state, signal, chooseIndex) {
  const { methods } = await call("methods", null, signal);
  const index = await chooseIndex().catch((error) => {
    if (!state.plain && !["no_cluster", "no_profiles"].includes(error.code)) throw error;
  });
  byId("profile-choice").hidden = !index;
  byId("index-choice").hidden = true;
  fill(byId("profile"), [...byId("index").options].map((each) => option(each.value)), option("", "(none)"));
  const followed = state.plain ? null : index;
  fill(byId("method"), option("", followed ? `${followed.method} (the index’s)` : "(the server’s)"), methods.map((each) => option(each)));
  [byId("profile").value, byId("method").value, byId("top").value] = [followed?.name ?? "", state.method, state.top];
  return followed?.name ?? null;
}

export async function showGraph(state, signal, chooseIndex) {
  // What has been typed since stays, for as long as the state's own text does.
  if (state.text !== drawnText) [byId("text").value, drawnText, chosenTopic] = [state.text, state.text, null];
  byId("own-text").hidden = !ownText;
  explained = null;
  for (const id of ["graph", "graph-summary"]) fill(byId(id));
  const index = await showChoices(state, signal, chooseIndex);
  if (!state.text) return;
  fill(byId("graph-summary"), "Reading…");
  const body = { text: state.text, index, method: state.method || null, top: Number(state.top) || null };
  const answer = await call("explain", body, signal).finally(() => signal.aborted || fill(byId("graph-summary")));
  if (!answer.keyphrases.length) return fill(byId("graph"), notice("No topics were found", answer.reason ?? NO_PHRASES));
  explained = answer;
  const language = new Intl.DisplayNames("en", { type: "language" }).of(answer.language);
  fill(byId("graph-summary"), `${language}, ${counted(answer.keyphrases.length, "keyphrase")} by ${answer.method}. ${answer.reason ?? ""}`);
  draw();
}

function submit(text = byId("text").value) {
  const [index, method, top] = ["profile", "method", "top"].map((id) => byId(id).value);
  byId("text").value = text;
  go({ text, method, top, index: index || current().index, plain: !index && !byId("profile-choice").hidden });
}

byId("graph-form").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
for (const id of ["profile", "method", "top"]) byId(id).addEventListener("change", () => byId(id).reportValidity() && submit());
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("graph-form").requestSubmit();
});
byId("example").addEventListener("click", () => {
  if (isOwn(byId("text").value)) setAside(byId("text").value);
  submit(EXAMPLE);
});
byId("own-text").addEventListener("click", () => {
  const [typed, own] = [byId("text").value, ownText];
  setAside(isOwn(typed) && typed !== own ? typed : "");
  byId("text").focus();
  submit(own);
});
addEventListener("resize", () => {
  if (explained && innerWidth !== drawnWidth && !byId("graph-view").hidden) keepingFocus(draw, byId("content"));
});
