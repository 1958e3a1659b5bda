// The roll that the player is putting together: tags, targets, partners and the kind of roll.
import { all, byId, setPressed, setValue } from "./hero-dom.js";
import { draft, emptyRoll, toggled, without } from "./hero-draft.js";

function dueConsequence() {
  return all("[data-react]").find((button) => button.dataset.react === draft.roll.reaction);
}

function isReacting() {
  return draft.roll.reaction === "" || Boolean(dueConsequence());
}

function isFlipped(chip) {
  return draft.roll.flipped.includes(chip.dataset.choice);
}

function isUnusable(chip) {
  return "scratched" in chip.dataset || ("barred" in chip.dataset && isReacting());
}

function canBurn(chip) {
  return "burnable" in chip.dataset && !isFlipped(chip);
}

function isBurned(chip) {
  return draft.roll.burn === chip.dataset.choice && canBurn(chip);
}

function signOf(chip) {
  const helps = Number(chip.dataset.worth) > 0 !== isFlipped(chip);
  return helps ? "+" : "−";
}

// A chosen tag that has left the page stays in the draft, and counts again if it comes back.
function chosenChips() {
  const usable = all("[data-choice]").filter((chip) => !isUnusable(chip));
  const found = draft.roll.chosen.map((key) => usable.find((chip) => chip.dataset.choice === key));
  return found.filter(Boolean);
}

function targets() {
  const due = dueConsequence();
  if (due) return due.dataset.foe ? [due.dataset.foe] : [];
  const present = all("[data-target]").map((button) => button.dataset.target);
  return present.filter((handle) => draft.targets.includes(handle));
}

function partners() {
  if (isReacting()) return [];
  const joined = all("[data-partner]").filter((each) => draft.switches.includes(each.dataset.switch));
  return joined.map((button) => button.dataset.partner);
}

export function rollRequest() {
  const [command, gambit] = isReacting() ? ["reaction"] : draft.kind.split(" ");
  const fields = { tags: [], statuses: [], burn: [], challenges: targets() };
  const allies = new Set(partners());
  for (const chip of chosenChips().reverse()) {
    const { field, word, flipped, lender } = chip.dataset;
    fields[isBurned(chip) ? "burn" : field].push(isFlipped(chip) ? flipped : word);
    if (lender) allies.add(lender);
  }
  fields.allies = [...allies];
  if (gambit) fields[gambit] = true;
  if (partners().length) fields.together = true;
  if (dueConsequence()) fields.take = [Number(dueConsequence().dataset.number)];
  return { command, fields };
}

export function isRollEmpty() {
  return !(chosenChips().length || draft.roll.text.trim() || isReacting());
}

function trayItem(chip) {
  const item = byId("tray-item").content.firstElementChild.cloneNode(true);
  const [name, flip, burn] = item.children;
  name.className = chip.className;
  name.textContent = `${signOf(chip)} ${chip.dataset.name}`;
  flip.dataset.flip = chip.dataset.choice;
  flip.setAttribute("aria-label", `Flip ${chip.dataset.name}`);
  setPressed(flip, isFlipped(chip));
  burn.dataset.burn = chip.dataset.choice;
  burn.setAttribute("aria-label", `Burn ${chip.dataset.name}`);
  burn.hidden = !canBurn(chip);
  setPressed(burn, isBurned(chip));
  return item;
}

let trayHtml = "";

function paintTray(chips) {
  const items = chips.map(trayItem);
  const html = items.map((item) => item.outerHTML).join("");
  if (html !== trayHtml) byId("tray").replaceChildren(...items);
  trayHtml = html;
  byId("hint").hidden = chips.length > 0;
}

function improvisedChip(name) {
  const chip = byId("improvised-tag").content.firstElementChild.cloneNode(true);
  chip.lastElementChild.textContent = name;
  chip.dataset.name = name;
  chip.dataset.choice = `improvised ${name}`;
  chip.dataset.word = `+scene/${name}`;
  chip.dataset.flipped = `-scene/${name}`;
  return chip;
}

function paintImprovised() {
  const names = draft.roll.improvised;
  const shown = all("#improvised button").map((chip) => chip.dataset.name);
  if (String(shown) !== String(names)) byId("improvised").replaceChildren(...names.map(improvisedChip));
  setValue(byId("new-tag"), draft.newTag);
}

export function improviseTag() {
  const name = draft.newTag.trim();
  draft.newTag = "";
  if (!name || draft.roll.improvised.includes(name)) return;
  draft.roll.improvised.push(name);
  rollTaps.choice(`improvised ${name}`);
}

export function paintRoll() {
  paintImprovised();
  const chosen = chosenChips();
  document.body.classList.toggle("reacting", isReacting());
  for (const chip of all("[data-choice]")) {
    chip.disabled = isUnusable(chip);
    chip.querySelector(".sign").textContent = signOf(chip);
    chip.classList.toggle("burned", isBurned(chip) && chosen.includes(chip));
    setPressed(chip, chosen.includes(chip));
  }
  paintTray(chosen);
  const aimedAt = targets();
  const due = dueConsequence();
  for (const button of all("[data-target]")) {
    button.disabled = Boolean(due);
    setPressed(button, aimedAt.includes(button.dataset.target));
  }
  for (const button of all("[data-react]")) setPressed(button, button === due);
  for (const button of all("[data-switch]")) {
    setPressed(button, draft.switches.includes(button.dataset.switch));
  }
  for (const part of all("[data-shown-by]")) {
    part.hidden = !draft.switches.includes(part.dataset.shownBy);
  }
  setValue(byId("kind"), isReacting() ? "reaction" : draft.kind);
  setValue(byId("description"), draft.roll.text);
}

// What a tap does, by the data attribute of the button.
export const rollTaps = {
  choice(key) {
    const { roll } = draft;
    roll.chosen = toggled(roll.chosen, key);
    roll.flipped = without(roll.flipped, key);
    if (roll.burn === key) roll.burn = null;
    byId("tray").scrollLeft = 0;
  },
  flip(key) {
    draft.roll.flipped = toggled(draft.roll.flipped, key);
  },
  burn(key) {
    draft.roll.burn = draft.roll.burn === key ? null : key;
  },
  react(key) {
    draft.roll.reaction = draft.roll.reaction === key ? null : key;
  },
  target(handle) {
    const wanted = toggled(draft.targets, handle);
    const isSeveral = draft.switches.includes("several");
    draft.targets = isSeveral ? wanted : wanted.filter((each) => each === handle);
  },
  switch(name) {
    draft.switches = toggled(draft.switches, name);
    if (!draft.switches.includes("several")) draft.targets = draft.targets.slice(0, 1);
  },
};

export function chooseKind(kind) {
  if (kind === "reaction") {
    const due = all("[data-react]");
    draft.roll.reaction = due.length === 1 ? due[0].dataset.react : "";
  } else {
    draft.roll.reaction = null;
    draft.kind = kind;
  }
}

// The kind of roll and the target are kept for the next action.
export function setRollAside(proposalId) {
  draft.proposed = proposalId ? { id: proposalId, roll: draft.roll, switches: draft.switches } : null;
  draft.roll = emptyRoll();
  draft.switches = draft.switches.filter((name) => name === "several");
}

// A roll that was withdrawn or declined comes back for editing, unless a new one is begun.
export function takeRollBack(proposalId) {
  if (!draft.proposed || draft.proposed.id !== proposalId) return;
  if (isRollEmpty()) {
    draft.roll = draft.proposed.roll;
    draft.switches = draft.proposed.switches;
  }
  draft.proposed = null;
}
