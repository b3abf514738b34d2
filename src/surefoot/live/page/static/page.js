// Polls the node and shows its state. Every text goes in as text, never as markup.
import { offerActions, showActions } from "./acts.js";
import { drawRobot, drawSite } from "./map.js";

const POLL_MS = 250;
const STALE_S = 2;
const $ = (id) => document.getElementById(id);
const speed = (mps) => (mps == null ? "–" : `${mps.toFixed(2)} m/s`);
const POSITIONS = {
  RECKONED: "by dead reckoning",
  FIXED: "by its localisation",
  LOST: "the fix is lost",
  JUMPED: "the fix has jumped",
  DRIFTED: "the fix has drifted",
  UNCONFIRMED: "it waits to be confirmed",
};
let site = null;

async function get(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(STALE_S * 1000) });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Text that is rewritten unchanged could not be selected, and a screen reader would say it again.
function say(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function list(id, items, make) {
  const key = JSON.stringify(items);
  if ($(id).shown !== key) $(id).replaceChildren(...items.map(make));
  $(id).shown = key;
}

function statusRow({ name, level, message }) {
  const row = element("tr", "");
  row.append(element("td", name), element("td", level, level === "OK" || level === "WARN" ? level : "ERROR"), element("td", message));
  return row;
}

function showLost(headline) {
  document.body.className = "lost";
  say("headline", headline);
  for (const id of ["limit", "asked", "sent"]) say(id, "–");
  showActions(null);
}

function showGuard(guard, loopIsOpen) {
  const held = guard.limit_mps <= 0;
  const shadow = site.mode === "shadow";
  document.body.className = shadow || loopIsOpen ? "unguarded" : held ? "held" : "";
  if (shadow) say("headline", held ? "Shadow: it would be held" : "Shadow: it could walk");
  else if (loopIsOpen) say("headline", "The guard is not in control");
  else say("headline", held ? "Held" : "Free to walk");
  say("limit", speed(guard.limit_mps));
  say("asked", speed(guard.asked_mps));
  say("sent", speed(guard.sent_mps));
  say("why", `${guard.why} (${guard.bound})`);
  say("what-to-do", guard.what_to_do);
  $("advice").hidden = !held && !guard.suggested.length;
  const { status, sigma_m } = guard.position;
  const [x, y] = guard.pose ?? [];
  const place = x == null ? "not known" : `${x.toFixed(1)}, ${y.toFixed(1)} m, σ ${sigma_m?.toFixed(2) ?? "?"} m`;
  say("position", `Position ${place}: ${POSITIONS[status] ?? status}. People tracked: ${guard.people.length}.`);
  list("refused", Object.entries(guard.refused), ([name, why]) => element("li", `${name} is refused. ${why}`));
  drawRobot(guard);
}

function show(state) {
  const faults = state.statuses.filter(({ level, name }) => level === "ERROR" && name !== "guard");
  list("faults", faults, ({ message }) => element("li", message));
  list("sensors", state.sensors, statusRow);
  list("topics", state.statuses.filter(({ name }) => name !== "guard"), statusRow);
  list("acts", state.acts, ({ at, action, note }) => {
    const label = site.actions.find((each) => each.action === action).label;
    return element("li", `${new Date(at).toLocaleTimeString()}  ${label}. ${note}`);
  });
  if (state.age_s > STALE_S) return showLost("The node is not answering");
  if (!state.guard) return showLost("Waiting for the first tick");
  showGuard(state.guard, faults.some(({ name }) => name === "loop"));
  showActions(state);
}

async function poll() {
  let state = null;
  try {
    state = await get("state");
    if (state.run !== site?.run) {
      const restarted = site !== null;
      site = await get("site");
      document.title = `${site.robot} at ${site.site}`;
      say("subject", `${site.robot} at ${site.site}, in ${site.mode} mode`);
      drawSite(site);
      offerActions(site, restarted);
    }
  } catch {
    state = null;
  }
  setTimeout(poll, POLL_MS);
  if (state) show(state);
  else showLost("No contact with the node");
}

poll();
