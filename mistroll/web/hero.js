// A hero's page. An event changes the draft, and paint() then makes the page show the draft.
// The server renders everything else, and the page holds no rule of the game.
import { all, byId, setValue } from "./hero-dom.js";
import { draft, onChangeInAnotherTab, saveDraft } from "./hero-draft.js";
import { forgetAnswers, menuNamed, menuTaps, paintMenu, typeAnswer } from "./hero-menus.js";
import { Preview, showReply } from "./hero-preview.js";
import * as regions from "./hero-regions.js";
import * as roll from "./hero-roll.js";

const VIEWS = ["play", "hero", "story"];
const DOUBLE_TAP_MS = 500;
const READING_MS = 3000;
const CHANGED = "Things changed as you tapped. Look again first.";

const odds = new Preview(byId("odds"), paint);
const plan = new Preview(byId("preview"), paint);
let lastView = "play"; // where a menu's Back button leads
let isSending = false;
let problemShownAt = 0;

// The address says which view or menu is open, so a reload and the browser's Back button work.
function place() {
  return new URLSearchParams(location.hash.slice(1)).get("at") ?? "play";
}

function open(name) {
  if (name !== place()) history.pushState(null, "", `#${new URLSearchParams({ at: name })}`);
  arrive();
}

function arrive() {
  byId("rolled").replaceChildren();
  paint();
  regions.scrollToTop();
  menuNamed(place())?.querySelector("h2").focus({ preventScroll: true });
}

// Painting

function paintViews(menu) {
  if (VIEWS.includes(place())) lastView = place();
  else if (!menu) history.replaceState(null, "", `#at=${lastView}`); // The menu is gone.
  for (const part of all("[data-view]")) part.hidden = part.dataset.view !== (menu ? "menu" : lastView);
  for (const each of all("[data-menu]")) each.hidden = each !== menu;
  for (const tab of all("nav button")) tab.setAttribute("aria-current", tab.dataset.open === lastView);
  byId("play-tab").classList.toggle("urgent", all("#strip [data-urgent]").length > 0);
}

function paintPlan(menu) {
  const { command, fields, unanswered } = paintMenu(menu);
  if (unanswered.length) plan.showText(unanswered[0].dataset.question);
  else plan.show({ command, fields });
  byId("confirm").textContent = labelFor(plan, menu.dataset.confirm);
  byId("confirm").disabled ||= !plan.reply || Boolean(plan.reply.error);
}

function labelFor(preview, otherwise) {
  return preview.reply?.waits ? "Propose" : otherwise;
}

function paint() {
  const menu = menuNamed(place());
  paintViews(menu);
  regions.keepingFocus(roll.paintRoll);
  setValue(byId("line"), draft.line);
  for (const button of all("[data-sends], [data-play]")) button.disabled = isSending;
  odds.show(roll.rollRequest());
  if (odds.reply?.html) byId("propose").textContent = labelFor(odds, "Roll");
  // An empty roll must not replace one that is waiting.
  byId("propose").disabled ||= Boolean(byId("waiting")) && roll.isRollEmpty();
  if (menu) paintPlan(menu);
  else plan.showText("");
}

function commit() {
  saveDraft();
  paint();
}

// Sending

function showProblem(reply) {
  problemShownAt = performance.now();
  showReply(byId("problem"), reply);
}

// An update outdates a problem, but the player must have had time to read it.
function retireProblem() {
  const shownAt = problemShownAt;
  const unread = shownAt + READING_MS - performance.now();
  setTimeout(() => problemShownAt === shownAt && showProblem({}), unread);
}

// Sends a request once, however often its button is tapped. `onPlayed` gets the reply.
async function send(body, onPlayed, onRefused = showProblem) {
  if (isSending) return;
  if (regions.isBehind()) return showProblem({ error: CHANGED });
  showProblem({});
  isSending = true;
  paint();
  const reply = await table.send(body);
  if (reply.error) onRefused(reply);
  else onPlayed(reply);
  commit();
  setTimeout(() => {
    isSending = false;
    paint();
  }, reply.error ? 0 : DOUBLE_TAP_MS);
}

function finishRoll(reply) {
  roll.setRollAside(reply.proposal);
  open("play");
}

function finishMenu(reply) {
  if (reply.html) return showReply(byId("rolled"), reply); // Dice can be rolled again.
  forgetAnswers(place());
  open("play");
}

const submissions = {
  roll() {
    const { command, fields } = roll.rollRequest();
    fields.description = draft.roll.text.trim() || null;
    send({ command, fields }, finishRoll);
  },
  menu() {
    const { command, fields } = paintMenu(menuNamed(place()));
    send({ command, fields }, finishMenu);
  },
  improvise() {
    roll.improviseTag();
    commit();
  },
  typed() {
    const showAnswer = (reply) => (byId("answer").textContent = reply.error ?? reply.text);
    const finish = (reply) => {
      showAnswer(reply);
      draft.line = "";
    };
    send({ line: draft.line }, finish, showAnswer);
  },
};

// What a tap does, by the data attribute of the button.
const taps = {
  ...roll.rollTaps,
  ...menuTaps,
  open,
  back: () => open(lastView),
  play(command, button) {
    const fields = JSON.parse(button.dataset.fields);
    send({ command, fields }, () => {
      if (command === "withdraw") roll.takeRollBack(fields.id);
      regions.scrollToTop();
    });
  },
};

// Events

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const kind = button && Object.keys(taps).find((name) => name in button.dataset);
  if (!kind) return;
  showProblem({});
  taps[kind](button.dataset[kind], button);
  commit();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  submissions[event.target.id]();
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "kind") roll.chooseKind(target.value);
  else if (target.id === "description") draft.roll.text = target.value;
  else if (target.id === "line") draft.line = target.value;
  else if (target.id === "new-tag") draft.newTag = target.value;
  else typeAnswer(target);
  showProblem({});
  commit();
});

function refresh() {
  retireProblem();
  odds.askAgain();
  plan.askAgain();
}

regions.onShown(() => {
  const returned = byId("fate")?.dataset.proposal;
  if (returned) roll.takeRollBack(Number(returned));
  commit();
  refresh();
});

// What failed while the table was out of reach may work now.
const reconnection = new MutationObserver(() => {
  if (!byId("connection").textContent) refresh();
});
reconnection.observe(byId("connection"), { childList: true });

table.onUpdate(regions.show);
onChangeInAnotherTab(paint);
addEventListener("popstate", arrive);
paint();
