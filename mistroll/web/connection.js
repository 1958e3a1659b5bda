// Keeps a page in step with the campaign. It works on Safari 15, and offers two functions:
//
//   table.onUpdate(function (regions) {...})
//     Calls the function with every region's HTML, by name: soon after the page opens, and then
//     whenever something has changed.
//
//   table.send(body)
//     Posts an object, and returns a promise of the server's JSON reply. It never rejects: a
//     failure is { error: "A sentence for the player." }. It adds the stamp that the page last
//     showed. A request that plays something is played only if that is the seat's present stamp,
//     and a repeat of it gets the first reply. Odds and previews are always answered.
//
// Trouble with the connection or the campaign's files is written in the element #connection.
var table = (function () {
  "use strict";
  const BETWEEN_POLLS = 450;
  const POLL_PATIENCE = 4000;
  const SEND_PATIENCE = 15000;
  // After a request was played, the page keeps its old state and stamp for this long, so that the
  // second half of a double tap cannot count as an answer to the new state.
  const DOUBLE_TAP = 400;
  const base = location.pathname;
  const listeners = [];
  let stamp = document.documentElement.dataset.stamp;
  let regions = null;
  let etag = "";
  let problem = "";
  let settled = Promise.resolve();

  function pause(milliseconds) {
    return new Promise((resolve) => setTimeout(resolve, milliseconds));
  }

  async function ask(route, options, patience) {
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), patience);
    try {
      const response = await fetch(`${base}/${route}`, { ...options, signal: controller.signal });
      const text = await response.text();
      return { status: response.status, headers: response.headers, body: JSON.parse(text || "null") };
    } finally {
      clearTimeout(timer);
    }
  }

  function show(update) {
    problem = update.problem;
    if (!update.regions) return;
    stamp = update.stamp;
    regions = update.regions;
    // A listener that fails is reported by the browser, and does not look like a lost connection.
    for (const listener of listeners) queueMicrotask(() => listener(regions));
  }

  // Asks for changes once, and returns what the player must be told.
  async function poll() {
    const headers = etag ? { "If-None-Match": etag } : {};
    const answer = await ask("regions", { headers }, POLL_PATIENCE);
    if (answer.status === 404) return "This link has been replaced. Ask the Narrator for the new one.";
    if (answer.status === 304) return problem;
    if (answer.status !== 200) return answer.body.error;
    await settled;
    etag = answer.headers.get("ETag");
    show(answer.body);
    return problem;
  }

  async function follow() {
    const notice = document.getElementById("connection");
    for (;;) {
      if (!document.hidden) {
        const text = await poll().catch(() => "Reconnecting… What you see may be out of date.");
        if (notice.textContent !== text) notice.textContent = text;
      }
      await pause(BETWEEN_POLLS);
    }
  }

  function onUpdate(listener) {
    listeners.push(listener);
    if (regions) listener(regions);
  }

  function send(body) {
    const options = { method: "POST", body: JSON.stringify({ ...body, stamp }) };
    const answered = ask("play", options, SEND_PATIENCE).catch(() => null);
    const held = answered.then((answer) => answer?.headers.has("Mistroll-Played") && pause(DOUBLE_TAP));
    settled = settled.then(() => held);
    return answered.then((answer) => answer?.body || { error: "The table cannot be reached. Try again in a moment." });
  }

  follow();
  return { onUpdate, send };
})();
