// Asks the server what a request would do, and shows the answer to the latest question only.
const PAUSE_MS = 80; // Quick taps and keys make one question.

export class Preview {
  constructor(element, onAnswer) {
    this.element = element;
    this.onAnswer = onAnswer;
    this.request = "";
    this.reply = null; // null until the present request has been answered
    this.questions = 0;
  }

  show(request) {
    if (JSON.stringify(request) === this.request) return;
    this.request = JSON.stringify(request);
    this.reply = null;
    this.askAgain();
  }

  showText(text) {
    this.request = "";
    this.reply = null;
    this.questions += 1;
    this.element.className = "quiet";
    this.element.textContent = text;
  }

  askAgain() {
    if (!this.request) return;
    const question = ++this.questions;
    const { command, fields } = JSON.parse(this.request);
    setTimeout(async () => {
      if (question !== this.questions) return;
      const reply = await table.send({ command, fields: { ...fields, odds: true } });
      if (question !== this.questions) return;
      this.reply = reply;
      showReply(this.element, reply);
      this.onAnswer();
    }, PAUSE_MS);
  }
}

export function showReply(element, reply) {
  element.className = reply.error ? "refusal" : "";
  if (reply.error) element.textContent = reply.error;
  else element.innerHTML = reply.html ?? "";
}
