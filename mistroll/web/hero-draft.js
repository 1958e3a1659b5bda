// What the player has tapped and typed but not sent. It outlives updates, reloads and tabs.
const KEY = `mistroll draft ${location.pathname.replace(/\/$/, "")}`;

export function emptyRoll() {
  return {
    text: "",
    chosen: [], // the keys of tags and statuses, newest first
    flipped: [],
    improvised: [], // the names of tags that are on no sheet
    burn: null,
    reaction: null, // the key of a due Consequence, or "" for a reaction to none
  };
}

export const draft = {
  roll: emptyRoll(),
  proposed: null, // the roll that is waiting, which comes back if it is not played
  kind: "quick",
  targets: [],
  switches: [],
  answers: {}, // by menu, and then by question
  line: "",
  newTag: "",
};

function loadDraft() {
  try {
    Object.assign(draft, JSON.parse(localStorage.getItem(KEY)));
  } catch {
    // The browser forbids storage, so the draft lasts as long as the page.
  }
}

loadDraft();

export function saveDraft() {
  try {
    localStorage.setItem(KEY, JSON.stringify(draft));
  } catch {
    // See loadDraft().
  }
}

export function onChangeInAnotherTab(listener) {
  const catchUp = () => {
    loadDraft();
    listener();
  };
  addEventListener("storage", catchUp);
  document.addEventListener("visibilitychange", catchUp); // A frozen tab gets no storage events.
}

export function without(list, item) {
  return list.filter((each) => each !== item);
}

export function toggled(list, item) {
  return list.includes(item) ? without(list, item) : [item, ...list];
}
