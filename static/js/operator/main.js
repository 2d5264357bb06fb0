// The operator's page: signing in, and loading what it shows.

import { Refusal, request } from "../api.js";
import { byId } from "../dom.js";
import { callRow, showTranscript, tallies } from "./calls.js";
import { charts } from "./charts.js";

const STORED = "buds.admin";
const PAGE = 20;
const HOUR = 3600;

const admin = (path) => request(sessionStorage.getItem(STORED), "GET", `admin/${path}`);
const openCall = (session) => attempt(async () => showTranscript(await admin(`sessions/${session}`)));
let oldest;

async function attempt(work) {
  byId("problem").textContent = "";
  try {
    await work();
  } catch (error) {
    const cause =
      error instanceof Refusal ? `The server said: ${error.message}.` : "The server cannot be reached.";
    byId("problem").textContent = error.code === "unauthorized" ? "That token was not accepted." : cause;
    if (error.code === "unauthorized" || byId("report").hidden) showSignedIn(false);
  }
}

function showSignedIn(signedIn) {
  byId("sign-in").hidden = signedIn;
  byId("report").hidden = byId("sign-out").hidden = !signedIn;
  if (!signedIn) sessionStorage.removeItem(STORED);
}

async function load() {
  const days = Number(byId("days").value);
  const start = new Date();
  start.setHours(-24 * (days - 1), 0, 0, 0);
  const hourly = days === 1;
  const query = `since=${start / 1000}&step=${hourly ? HOUR : 24 * HOUR}`;
  const [statistics] = await Promise.all([admin(`statistics?${query}`), loadCalls()]);
  byId("charts").replaceChildren(...charts(statistics.periods, hourly));
  for (const kind of ["lacking", "missing", "not_understood"]) {
    byId(kind).replaceChildren(tallies(statistics[kind], openCall));
  }
  showSignedIn(true);
}

async function loadCalls(before) {
  const { sessions } = await admin(`sessions?limit=${PAGE}${before ? `&before=${before}` : ""}`);
  if (before && before !== oldest) return; // a second click on the same page
  byId("calls")[before ? "append" : "replaceChildren"](...sessions.map((call) => callRow(call, openCall)));
  oldest = sessions.at(-1)?.began;
  byId("older").hidden = sessions.length < PAGE;
  byId("no-calls").hidden = byId("calls").childElementCount > 0;
}

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem(STORED, byId("token").value.trim());
  event.target.reset();
  attempt(load);
};
byId("sign-out").onclick = () => {
  sessionStorage.removeItem(STORED);
  location.reload();
};
byId("days").onchange = byId("refresh").onclick = () => attempt(load);
byId("older").onclick = () => attempt(() => loadCalls(oldest));

if (sessionStorage.getItem(STORED)) attempt(load);
else showSignedIn(false);
