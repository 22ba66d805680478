// Every node is built here, from text. Nothing on the page is ever parsed as markup.

export const byId = (id) => document.getElementById(id);

export const number = (value) => value.toLocaleString("en");

export const percent = (share) => share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

const present = (each) => each !== null && each !== undefined && each !== false;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    // The policy forbids style attributes, but not setting properties.
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (present(value)) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(present));
  return node;
}

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(present));
}

// Replaces a node's placeholder. A failure is passed on, for the page to report and try again.
export async function fillLater(node, content) {
  try {
    fill(node, await content);
  } catch (error) {
    fill(node, html("p", { class: "quiet" }, "This could not be read."));
    throw error;
  }
}

export function notice(title, advice, ...actions) {
  return html("div", { class: "notice" }, html("h2", {}, title), html("p", {}, advice), actions);
}

export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

export const option = (value, label = value) => html("option", { value }, label);

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Drawing replaces the control that was just used, which would send the keyboard back to the top.
export function keepingFocus(draw, fallback) {
  const before = document.activeElement;
  draw();
  if (!before || before.isConnected) return;
  const twins = [...document.querySelectorAll("[data-focus]")];
  const twin = twins.find((each) => each.dataset.focus === before.dataset.focus);
  (twin ?? fallback).focus({ preventScroll: true });
}
