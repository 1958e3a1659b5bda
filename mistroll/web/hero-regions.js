// Puts updates on the page so that nothing moves under a finger, and no typing is cut short.
import { all, byId } from "./hero-dom.js";

const AFTER_A_TOUCH_MS = 150; // A click follows the end of its touch.
const LONGEST_TOUCH_MS = 3000; // A browser's own menu swallows the end of a touch.
const REACTION_MS = 400;

const main = document.querySelector("main");
const shown = {};
let waiting = {};
let repaint = () => {};
let isFingerDown = false;
let release;
let hasTouched = false;
let lastTouched = null;

// What stays the same about a button or a heading when its region is replaced.
function identityOf(element) {
  const { choice, target, open, answer } = element.dataset;
  const name = choice ?? target ?? open ?? answer ?? element.getAttribute("aria-label");
  const region = element.closest("[data-region]");
  return `${region?.id} ${name ?? element.textContent}`;
}

function landmarks() {
  return all("button, h2, h3", main).filter((element) => element.offsetParent);
}

function isInWindow(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

// Returns how far down the window each landmark in it is.
function positions() {
  const found = new Map();
  for (const element of landmarks().filter(isInWindow)) {
    const identity = identityOf(element);
    if (!found.has(identity)) found.set(identity, element.getBoundingClientRect().top);
  }
  return found;
}

// Returns how far each landmark that was in the window has moved.
function shifts(before) {
  const found = new Map();
  for (const element of landmarks()) {
    const identity = identityOf(element);
    if (before.has(identity) && !found.has(identity)) {
      found.set(identity, { element, by: element.getBoundingClientRect().top - before.get(identity) });
    }
  }
  return found;
}

// Scrolls so that what the player last touched, or else a tag, stays where it was.
function holdStill(before) {
  const shifted = shifts(before);
  const candidates = [...shifted.values()];
  const tag = candidates.find(({ element }) => element.matches("[data-choice]"));
  const anchor = shifted.get(lastTouched) ?? tag ?? candidates[0];
  // A player who is only watching the top of the page wants to see the news come in.
  const isWatching = scrollY === 0 && !hasTouched;
  if (anchor?.by && !isWatching) {
    const room = Math.max(0, -(scrollY + anchor.by));
    main.style.marginTop = `${parseFloat(main.style.marginTop || 0) + room}px`;
    scrollBy(0, anchor.by + room);
  }
}

// A button in a new place takes no tap at first, since that would be meant for what was there.
function letSettle(before) {
  const still = [...shifts(before).values()].filter(({ by }) => Math.abs(by) < 2);
  const unmoved = new Set(still.map(({ element }) => element));
  for (const element of landmarks().filter(isInWindow)) {
    if (unmoved.has(element)) continue;
    element.dataset.settling = "";
    setTimeout(() => delete element.dataset.settling, REACTION_MS);
  }
}

function isTypingIn(region) {
  return document.activeElement.matches("input") && region.contains(document.activeElement);
}

function flush() {
  if (isFingerDown) return;
  const ready = Object.keys(waiting).filter((id) => !isTypingIn(byId(id)));
  if (!ready.length) return;
  const before = positions();
  keepingFocus(() => {
    for (const id of ready) {
      byId(id).innerHTML = waiting[id];
      shown[id] = waiting[id];
      delete waiting[id];
    }
    repaint();
  });
  holdStill(before);
  letSettle(before);
}

export function keepingFocus(change) {
  const focused = document.activeElement;
  const identity = focused.matches("button") && identityOf(focused);
  change();
  if (!identity || focused.isConnected) return;
  const successor = all("button").find((each) => each.offsetParent && identityOf(each) === identity);
  successor?.focus({ preventScroll: true });
}

export function onShown(listener) {
  repaint = listener;
}

export function show(regions) {
  const changed = Object.entries(regions).filter(([id, html]) => shown[id] !== html);
  waiting = Object.fromEntries(changed);
  flush();
}

// Whether news for the player has come, and is being held back for a finger.
export function isBehind() {
  return "now" in waiting;
}

export function scrollToTop() {
  hasTouched = false;
  lastTouched = null;
  main.style.marginTop = "";
  scrollTo(0, 0);
}

addEventListener("pointerdown", (event) => {
  isFingerDown = true;
  releaseAfter(LONGEST_TOUCH_MS);
  const button = event.target.closest("main button");
  if (button) {
    hasTouched = true;
    lastTouched = identityOf(button);
  }
});

function releaseAfter(milliseconds) {
  clearTimeout(release);
  release = setTimeout(() => {
    isFingerDown = false;
    flush();
  }, milliseconds);
}

addEventListener("pointerup", () => releaseAfter(AFTER_A_TOUCH_MS));
addEventListener("pointercancel", () => releaseAfter(AFTER_A_TOUCH_MS));
addEventListener("focusout", () => setTimeout(flush));
