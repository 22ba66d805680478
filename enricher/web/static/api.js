// Calls to the API, and the token: asked for when the server wants one, and never put in a URL.

import { byId } from "./dom.js";

const STORED = "enricher-token";

// A browser that blocks storage throws on touching it; what it would keep then lasts until a reload.
export function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

let token = stored((storage) => storage.getItem(STORED));
let asking = null;

export class ApiError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

function askForToken() {
  const dialog = byId("token-dialog");
  asking ??= new Promise((resolve) => {
    byId("token-problem").textContent = token ? "That token is wrong. Try again." : "";
    byId("token").value = "";
    token = null;
    stored((storage) => storage.removeItem(STORED));
    const end = (given) => {
      asking = dialog.oncancel = null;
      dialog.close();
      resolve(given);
    };
    byId("token-form").onsubmit = (event) => {
      event.preventDefault();
      token = byId("token").value.trim();
      stored((storage) => storage.setItem(STORED, token));
      end(true);
    };
    dialog.oncancel = byId("token-cancel").onclick = () => end(false);
    dialog.showModal();
  });
  return asking;
}

async function send(path, body, signal) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const posted = body && { method: "POST", body: JSON.stringify(body) };
  if (posted) headers["Content-Type"] = "application/json";
  try {
    return await fetch(`v1/${path}`, { headers, signal, ...posted });
  } catch {
    signal.throwIfAborted();
    throw new ApiError("unreachable", "The server does not answer. Check that it is still running.");
  }
}

export async function call(path, body, signal) {
  for (;;) {
    const sent = token;
    const response = await send(path, body, signal);
    const answer = await response.json().catch(() => null);
    signal.throwIfAborted();
    if (response.ok && answer) return answer;
    if (response.status === 401 && ((token && sent !== token) || (await askForToken()))) continue;
    const fallback = `The server answered HTTP ${response.status}. Check any proxy before it.`;
    // An answer that is not ours is a proxy's, whose 502 or 429 ends when the server is back.
    const code = response.status >= 500 || [200, 408, 429].includes(response.status) ? "unreachable" : "failed";
    throw new ApiError(answer?.error?.code ?? code, answer?.error?.message ?? fallback);
  }
}

export const onIndex = (index, route) => `indices/${encodeURIComponent(index)}/${route}`;
