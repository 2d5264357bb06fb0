// The API key: from the address (#key=...), or asked for when the server wants one.

import { Refusal, request } from "./api.js";
import { byId } from "./dom.js";

const STORED = "buds.key";
let asking;

if (location.hash.startsWith("#key=")) {
  sessionStorage.setItem(STORED, decodeURIComponent(location.hash.slice("#key=".length)));
  history.replaceState(null, "", location.pathname + location.search);
}

export const apiKey = () => sessionStorage.getItem(STORED);

/** A request that waits for the right key. */
export async function api(method, path, body) {
  for (;;) {
    const key = apiKey();
    try {
      return await request(key, method, path, body);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "unauthorized")) throw error;
      if (key === apiKey()) await (asking ??= askForKey());
    }
  }
}

async function askForKey() {
  const dialog = byId("unlock");
  byId("key-error").textContent = apiKey() ? "That key was not accepted." : "";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  sessionStorage.setItem(STORED, byId("key").value.trim());
  byId("key").value = "";
  asking = null;
}
