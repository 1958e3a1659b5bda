// Keeps the page in step with the campaign, and sends the player's choices. It holds no rule.
const base = location.pathname.replace(/\/$/, "");
const byId = (id) => document.getElementById(id);
const action = byId("action");
const toggles = () => [...document.querySelectorAll("[data-field]")];
const keyOf = (button) => `${button.dataset.field} ${button.dataset.word}`;
const saved = JSON.parse(sessionStorage.getItem(base) || "{}");
const chosen = new Set();
const shown = {};
let questions = 0, proposed = saved.proposed;

function selection() {
  const [command, gambit] = action.kind.value.split(" ");
  const fields = gambit ? { [gambit]: true } : {};
  for (const { dataset } of toggles().filter((each) => each.ariaPressed === "true")) {
    (fields[dataset.field] ??= []).push(dataset.field === "take" ? +dataset.word : dataset.word);
  }
  return { command, fields };
}

function remember() {
  const state = { chosen: [...chosen], kind: action.kind.value, text: action.description.value, proposed };
  sessionStorage.setItem(base, JSON.stringify(state));
}

async function update() {
  if (!action) return;
  const reacts = action.kind.value === "reaction";
  document.body.classList.toggle("reacting", reacts);
  for (const button of toggles()) {
    if ("barred" in button.dataset) button.disabled = reacts;
    const { field } = button.dataset;
    const applies = field === "burn" ? button.previousElementSibling.ariaPressed === "true" : field !== "take" || reacts;
    button.ariaPressed = String(chosen.has(keyOf(button)) && applies && !button.disabled);
  }
  remember();
  const question = ++questions;
  const { command, fields } = selection();
  const reply = await table.send({ command, fields: { ...fields, odds: true } });
  if (question !== questions) return;
  if (reply.error) byId("odds").textContent = reply.error;
  else byId("odds").innerHTML = reply.html;
}

function restore(state) {
  for (const key of state.chosen || []) chosen.add(key);
  action.kind.value = state.kind || "quick";
  action.description.value = state.text || "";
}

function show(regions) {
  const isNews = shown.now !== regions.now;
  const focused = document.activeElement.dataset.field && keyOf(document.activeElement);
  for (const [id, html] of Object.entries(regions)) {
    if (shown[id] !== html) byId(id).innerHTML = shown[id] = html;
  }
  if (isNews && proposed && !byId("waiting")) {
    if (byId("declined")) restore(proposed);
    proposed = null;
  }
  toggles().find((each) => keyOf(each) === focused)?.focus({ preventScroll: true });
  update();
}

function request(form, submitter) {
  const data = Object.fromEntries(new FormData(form, submitter));
  if (form.id === "line") return data;
  if (form === action) {
    const { command, fields } = selection();
    return { command, fields: { ...fields, description: data.description.trim() || null } };
  }
  const fields = data.take ? { take: [+data.take] } : {};
  if (data.effect) {
    const hasTiers = ["statuses", "reduce"].includes(data.effect) && !/\d$/.test(data.name);
    fields[data.effect] = [hasTiers ? `${data.name}-${data.tier}` : data.name];
    fields.on = data.on ? [data.on] : [];
  }
  return { command: form.dataset.command, fields };
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  const body = request(form, submitter); // A disabled button's value is left out of a form.
  submitter.disabled = true;
  const reply = await table.send(body);
  submitter.disabled = false;
  if (form.id === "line") {
    byId("answer").textContent = reply.error || reply.text;
    return;
  }
  byId("problem").textContent = reply.error || "";
  if (reply.error) return;
  if (form === action) {
    proposed = { chosen: [...chosen], kind: action.kind.value, text: action.description.value };
    for (const key of chosen) if (!key.startsWith("challenges ")) chosen.delete(key);
    action.description.value = "";
    if (action.kind.value === "reaction") action.kind.value = "quick";
    update();
  }
  scrollTo({ top: 0 });
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-field]");
  if (!button) return;
  const { field } = button.dataset;
  const wasPressed = button.ariaPressed === "true";
  // A roll burns one tag and meets one Consequence.
  for (const key of chosen) if (["burn", "take"].includes(field) && key.startsWith(`${field} `)) chosen.delete(key);
  chosen[wasPressed ? "delete" : "add"](keyOf(button));
  if (field === "take" && !wasPressed) action.kind.value = "reaction";
  byId("problem").textContent = "";
  update();
});

if (action) {
  restore(saved);
  action.kind.addEventListener("change", update);
  action.description.addEventListener("input", remember);
}
table.onUpdate(show);
