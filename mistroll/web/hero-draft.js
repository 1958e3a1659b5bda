// What the player has tapped and typed but not sent. It outlives updates, reloads and tabs.
const KEY = `mistroll draft ${location.pathname.replace(/\/$/, "")}`;

export function emptyRoll() {
  return {
    text: "",
    chosen: [], // the keys of tags and statuses, newest first
    flipped: [],
    burn: null,
    reaction: null, // the key of a due Consequence, or "" for a reaction to none
  };
}

function load() {
  const blank = {
    roll: emptyRoll(),
    proposed: null, // the roll that is waiting, which comes back if it is not played
    kind: "quick",
    targets: [],
    switches: [],
    answers: {}, // by menu, and then by question
    line: "",
  };
  try {
    return { ...blank, ...JSON.parse(localStorage.getItem(KEY)) };
  } catch {
    return blank; // The browser forbids storage, so the draft lasts as long as the page.
  }
}

export const draft = load();

export function saveDraft() {
  try {
    localStorage.setItem(KEY, JSON.stringify(draft));
  } catch {
    // See load().
  }
}

export function onChangeInAnotherTab(listener) {
  addEventListener("storage", (event) => {
    if (event.key !== KEY) return;
    Object.assign(draft, load());
    listener();
  });
}

export function without(list, item) {
  return list.filter((each) => each !== item);
}

export function toggled(list, item) {
  return list.includes(item) ? without(list, item) : [item, ...list];
}
