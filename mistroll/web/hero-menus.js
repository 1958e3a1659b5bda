// Walks the questions of a menu, and gathers the player's answers into a request.
import { all, setPressed, setValue } from "./hero-dom.js";
import { draft } from "./hero-draft.js";

export function menuNamed(name) {
  return all("[data-menu]").find((menu) => menu.dataset.menu === name);
}

function answersIn(menu) {
  draft.answers[menu.dataset.menu] ??= {};
  return draft.answers[menu.dataset.menu];
}

// Two answers that fill one list are joined, as "wounded" and "-2" are.
function addFields(request, fields) {
  for (const [name, value] of Object.entries(fields)) {
    const before = request.fields[name];
    request.fields[name] = Array.isArray(before) ? [before[0] + value[0]] : value;
  }
}

function addAnswer(request, element) {
  request.command = element.dataset.command || request.command;
  addFields(request, JSON.parse(element.dataset.fields));
}

function walkEntry(step, answer, request) {
  const input = step.querySelector("input");
  setValue(input, answer ?? "");
  const text = input.value.trim();
  if (text) addFields(request, { [input.dataset.field]: "list" in input.dataset ? [text] : text });
  return Boolean(text);
}

function walkPick(step, answers, request) {
  const answer = answers[step.dataset.question];
  let isAnswered = false;
  for (const button of all(":scope > .chips > button", step)) {
    const isPicked = button.dataset.answer === answer;
    setPressed(button, isPicked);
    if (isPicked) addAnswer(request, button);
    isAnswered ||= isPicked;
  }
  for (const branch of all(":scope > [data-after]", step)) {
    branch.hidden = branch.dataset.after !== answer;
    if (!branch.hidden) walk(branch, answers, request);
  }
  return isAnswered;
}

function walk(parent, answers, request) {
  for (const step of all(":scope > .step", parent)) {
    const { question } = step.dataset;
    const isAnswered = step.matches("label")
      ? walkEntry(step, answers[question], request)
      : walkPick(step, answers, request);
    if (!isAnswered && !("optional" in step.dataset)) request.unanswered.push(step);
  }
}

// Shows the answers so far. Returns their request, with the steps that are still open.
export function paintMenu(menu) {
  const request = { command: "", fields: {}, unanswered: [] };
  addAnswer(request, menu);
  walk(menu, answersIn(menu), request);
  return request;
}

function record(control, answer) {
  const answers = answersIn(control.closest("[data-menu]"));
  answers[control.closest(".step").dataset.question] = answer;
}

export function typeAnswer(input) {
  record(input, input.value);
}

export const menuTaps = {
  answer(key, button) {
    const isOptional = "optional" in button.closest(".step").dataset;
    const wasPicked = button.getAttribute("aria-pressed") === "true";
    record(button, isOptional && wasPicked ? null : key);
    const [next] = paintMenu(button.closest("[data-menu]")).unanswered;
    next?.querySelector(".chips, input").scrollIntoView({ block: "nearest", behavior: "smooth" });
  },
};

export function forgetAnswers(menuName) {
  delete draft.answers[menuName];
}
