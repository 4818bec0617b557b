// Review: one word at a time, one key for each judgement.

import { ensureAccess, get, patiently, post, upload } from "./api.js";
import { badge, card, count, el, example, field, fill, meter, muted, problem, word } from "./dom.js";
import { encodingControl, fileInput, form, kept, row } from "./forms.js";
import { go, link } from "./state.js";

const BATCH = 20;
let shown;

export async function render({ src, tgt, list }, pair) {
  const review = kept(`review ${src} ${tgt} ${list} ${pair?.version}`, () => new Review(src, tgt, list));
  if (!review.queue.length) await review.fetchMore();
  review.draw();
  shown = review;
  return [review.element, kept("own list", ownList), list && muted(link({}, "Review the most frequent words instead"))];
}

function ownList() {
  const [pasted, file] = [el("textarea", { rows: 3, dir: "auto" }), fileInput()];
  const [encoding, encodingField] = encodingControl();
  const submit = async () => {
    await ensureAccess("write");
    go({ list: await (file.files[0] ? upload(file.files[0], encoding.value) : upload(new File([pasted.value], "your list"))) });
  };
  return card(el("h3", {}, "Review a list of your own"), form("Review these", "Sending…", [field("Your words", pasted), row(field("Or a word list", file), encodingField)], submit));
}

addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input:not([type=radio]), textarea, select, dialog");
  if (!shown?.element.isConnected || isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  // By its place too, so that the keys work on a keyboard of another script.
  const key = /^[a-z0-9]$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace(/^(Key|Digit)/, "").toLowerCase();
  const act = shown.keys[key] ?? (/^[1-9]$/.test(key) && (() => shown.select(key - 1)));
  if (!act) return;
  event.preventDefault();
  act();
});

// What the dictionary's slipped rows gave comes last, since it is probably wrong.
function withWithheld(answer) {
  const withheld = (answer.withheld ?? []).filter((text) => !answer.translations.some((entry) => entry.word === text));
  return { ...answer, translations: [...answer.translations, ...withheld.map((text) => ({ word: text }))] };
}

class Review {
  queue = [];
  done = [];
  skipped = new Set();
  selected = 0;
  steps = Promise.resolve();

  constructor(src, tgt, list) {
    Object.assign(this, { pair: { src, tgt }, list, word: el("div"), status: el("div", { role: "status" }) });
    this.typed = el("input", { dir: "auto", maxlength: 256, required: true, autocomplete: "off", onkeydown: (event) => event.key === "Escape" && this.typed.blur() });
    this.keys = {
      a: () => this.inTurn(() => this.judge("approved")),
      r: () => this.inTurn(() => this.judge("rejected")),
      s: () => this.inTurn(() => this.skip()),
      u: () => this.inTurn(() => this.undo()),
      t: () => this.typed.focus(),
    };
    const button = (key, label) => el("button", { type: "button", class: key !== "a" && "quiet", "aria-keyshortcuts": key, onclick: this.keys[key] }, label, " ", el("kbd", {}, key));
    const onsubmit = (event) => {
      event.preventDefault();
      const target = this.typed.value;
      this.typed.blur();
      this.inTurn(async () => {
        await this.judge("approved", target);
        this.typed.value = "";
      });
    };
    this.element = card(
      this.word,
      row(button("a", "Approve"), button("r", "Reject"), button("s", "Skip"), button("u", "Undo")),
      el("form", { class: "row", onsubmit }, field(["A better translation (t)"], this.typed), el("button", { class: "quiet" }, "Use it")),
      this.status,
    );
  }

  // Quick keys wait for one another, so that each acts on what the one before it left.
  inTurn(step) {
    this.steps = this.steps
      .then(async () => {
        await step();
        if (!this.queue.length) await this.fetchMore();
      })
      .catch((error) => fill(this.status, problem(error)))
      .then(() => this.draw());
  }

  async fetchMore() {
    const found = await get("review", { ...this.pair, word_list: this.list, offset: this.skipped.size, limit: BATCH });
    this.queue = found.words.map(withWithheld);
  }

  select(place) {
    this.inTurn(() => (this.selected = Math.min(place, (this.queue[0]?.translations.length || 1) - 1)));
  }

  async judge(state, typed) {
    const [answer] = this.queue;
    const target = typed ?? answer?.translations[this.selected]?.word;
    if (!answer || !target) return;
    await ensureAccess("write");
    const { id } = await patiently(() => post("glossary", { ...this.pair, entries: [{ source: answer.word, target, state }] }));
    this.done.push({ answer, id, selected: this.selected });
    const left = state === "rejected" ? answer.translations.filter((entry) => entry.word !== target) : [];
    // After the last candidate is rejected the word stays, so that a translation can be typed.
    this.queue.splice(0, 1, ...(state === "rejected" ? [{ ...answer, translations: left, isJudged: true }] : []));
    this.selected = 0;
    fill(this.status, muted(word(answer.word), " → ", word(target), `: ${state}. ${count(this.done.filter((one) => one.id).length)} judged so far.`));
  }

  skip() {
    const answer = this.queue.shift();
    if (!answer) return;
    if (!answer.isJudged) this.skipped.add(answer.word);
    this.done.push({ answer, selected: this.selected });
    this.selected = 0;
    fill(this.status, muted(word(answer.word), ": skipped."));
  }

  async undo() {
    if (!this.done.length) return fill(this.status, muted("Nothing to undo here. Earlier changes are under “Glossary”."));
    const { answer, id, selected } = this.done.at(-1);
    if (id) await patiently(() => post("glossary/undo", { ...this.pair, change: id }));
    this.done.pop();
    this.skipped.delete(answer.word);
    this.queue = [answer, ...this.queue.filter((one) => one.word !== answer.word)];
    this.selected = selected;
    fill(this.status, muted(word(answer.word), ": undone."));
  }

  draw() {
    const [answer] = this.queue;
    if (!answer) return fill(this.word, el("h2", {}, "No words are left"), el("p", {}, link({ view: "judge" }, "Train again"), " to let the model learn from the glossary."));
    const candidate = (entry, place) =>
      el(
        "label",
        { class: "candidate" },
        el("input", { id: `candidate-${place}`, type: "radio", name: "candidate", checked: place === this.selected, onchange: () => (this.selected = place) }),
        el("span", {}, el("kbd", {}, `${place + 1}`), " ", word(entry.word), example(entry.example, entry.word)),
        meter(entry.confidence, "Confidence"),
      );
    fill(
      this.word,
      el("h2", { "aria-live": "polite" }, word(answer.word), answer.status !== "ok" && [" ", badge(answer.status)]),
      example(answer.example, answer.word),
      answer.withheld && muted("Your dictionary gives ", word(answer.withheld.join(", ")), ", in rows that seem to have slipped."),
      answer.translations.length ? el("div", { role: "radiogroup", "aria-label": "Candidates" }, answer.translations.map(candidate)) : muted("No candidate is left. Type a translation, or skip the word."),
    );
  }
}
