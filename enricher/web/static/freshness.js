// Says when what is on the page is old, and has it drawn again once that can be done.

import { call, onIndex } from "./api.js";
import { button, byId, fill, pause } from "./dom.js";

export function warn(why, ...actions) {
  const text = `What you see is out of date. ${why}`;
  // Said again, it would be read aloud at every try.
  if (byId("outdated").firstChild?.textContent !== text) fill(byId("outdated"), text, actions);
}

// Calls `read` again and again while someone is looking. It is told if the last try failed.
export async function keepReading(read, every, signal) {
  let hasFailed = false;
  for (await pause(every); !signal.aborted; await pause(every)) {
    if (document.hidden) continue;
    const timer = setTimeout(() => signal.aborted || byId("outdated").textContent || warn("The cluster is slow to answer."), Math.max(every, 5000));
    const error = await read(hasFailed).then(() => null, (thrown) => thrown);
    clearTimeout(timer);
    hasFailed = Boolean(error);
    if (error && !signal.aborted) warn(error.message);
    // The reader has cancelled the prompt, which would open again and again.
    if (error?.code?.endsWith?.("_token")) return;
  }
}

const EVERY = 10000;

// New documents only get a notice, or a busy index would never hold still to be read.
export async function followIndex(index, signal, redraw, showsDocuments) {
  const ask = () => call(onIndex(index, "contents"), null, signal);
  let drawn = await ask().catch(() => null);
  const read = async (hadFailed) => {
    const now = await ask();
    drawn ??= now;
    const hasMoved = showsDocuments && (now.documents !== drawn.documents || now.tagged !== drawn.tagged);
    if (hadFailed || now.version !== drawn.version || (hasMoved && !drawn.tagged)) redraw();
    else if (hasMoved) warn("The index’s documents have changed.", button("Refresh", redraw));
    else fill(byId("outdated"));
  };
  keepReading(read, EVERY, signal);
}
