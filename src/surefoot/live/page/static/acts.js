// The operator's actions. Opening a form fixes its identity, and the run and the tick that were on the screen.
const $ = (id) => document.getElementById(id);
const form = $("form");
const field = (name) => form.elements.namedItem(name);
const tokenIn = (text) => text.trim().split("token=").pop();
let latest = null;
let opened = null;

function takeToken() {
  if (!location.hash.includes("token=")) return;
  sessionStorage.token = tokenIn(location.hash);
  history.replaceState(null, "", location.pathname);
  $("notice").hidden = true;
}
takeToken();
addEventListener("hashchange", takeToken);

export function offerActions(site, restarted) {
  const buttons = site.actions.map((offer) => {
    const button = Object.assign(document.createElement("button"), { textContent: offer.label, offer });
    if (!offer.offered) button.title = "The site names no inspector.";
    button.addEventListener("click", () => open(offer));
    return button;
  });
  $("actions").replaceChildren(...buttons);
  const zones = site.areas.map(({ name }) => {
    const label = document.createElement("label");
    label.append(Object.assign(document.createElement("input"), { type: "checkbox", name: "zone", value: name }), name);
    return label;
  });
  $("zones").replaceChildren(...zones);
  if (restarted) {
    $("notice").textContent = "The node has restarted. To act, you need the token that it has just printed.";
    $("notice").hidden = false;
  }
}

// `state` is null while there is no contact.
export function showActions(state) {
  latest = state;
  for (const button of $("actions").children) {
    button.disabled = !state || !button.offer.offered;
    button.className = state?.guard.suggested.includes(button.offer.action) ? "suggested" : "";
  }
}

function open({ action, label, states }) {
  opened = { action, id: crypto.randomUUID(), run: latest.run, seen_ns: latest.t_ns };
  form.reset();
  field("operator").value = sessionStorage.operator ?? "";
  $("form-title").textContent = $("send").textContent = label;
  $("states").textContent = states;
  $("error").textContent = "";
  $("inspection").hidden = $("inspection").disabled = action !== "INSPECTION";
  $("token-row").hidden = Boolean(sessionStorage.token) && $("notice").hidden;
  $("dialog").showModal();
}

async function post(path, values) {
  const headers = { "X-Surefoot-Token": encodeURIComponent(sessionStorage.token ?? "") };
  const request = { method: "POST", headers, body: JSON.stringify(values), signal: AbortSignal.timeout(30000) };
  const response = await fetch(path, request).catch(() => {
    throw new Error("The node did not answer. Send it again: it cannot count twice.");
  });
  const answer = await response.json();
  if (response.status === 401) $("token-row").hidden = false;
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const hex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
const decoded = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

async function readKey(file) {
  const pem = await file.slice(0, 16384).text();
  if (pem.includes("ENCRYPTED")) throw new Error("That key has a passphrase. Use `surefoot live act inspection`.");
  try {
    const body = decoded(pem.replace(/-----.*?-----|\s/g, ""));
    const secret = await crypto.subtle.importKey("pkcs8", body, "Ed25519", true, ["sign"]);
    const { x } = await crypto.subtle.exportKey("jwk", secret);
    return { secret, key: `ed25519:${hex(decoded(x.replaceAll("-", "+").replaceAll("_", "/")))}` };
  } catch {
    throw new Error("That is not an Ed25519 private key, or this browser is too old to sign with one.");
  }
}

async function signedInspection(name, reason) {
  const zones = new FormData(form).getAll("zone");
  if (!zones.length) throw new Error("Tick each zone that you inspected.");
  const { secret, key } = await readKey(field("key").files[0]);
  const found = { zones, key, found: field("found").value, temperature_c: field("temperature").valueAsNumber };
  const { inspection, text } = await post("inspection", { name, reason, ...found });
  return { ...inspection, signature: hex(await crypto.subtle.sign("Ed25519", secret, new TextEncoder().encode(text))) };
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const act = { ...opened, name: field("operator").value, reason: field("reason").value };
  sessionStorage.operator = act.name;
  if (field("token").value) sessionStorage.token = tokenIn(field("token").value);
  $("send").disabled = true;
  try {
    if (act.action === "INSPECTION") act.inspection = await signedInspection(act.name, act.reason);
    await post("act", act);
    $("notice").hidden = true;
    $("dialog").close();
  } catch (error) {
    $("error").textContent = error.message;
  }
  $("send").disabled = false;
});
$("cancel").addEventListener("click", () => $("dialog").close());
