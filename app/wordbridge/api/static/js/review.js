// Review: one word at a time, one key for each judgement. A key acts at once, on the word that is on the screen.

import { trainLink } from "./account.js";
import { getQuietly, sendFile } from "./api.js";
import { concordance, support } from "./concordance.js";
import { badge, card, count, counted, displayed, el, example, field, fill, meter, muted, originBadge, problem, word } from "./dom.js";
import { choice, encodingControl, fileInput, form, kept, KINDS, row } from "./forms.js";
import { KeyBurst } from "./key-burst.js";
import { keepList, listQuery } from "./own-lists.js";
import { recall, remember } from "./project.js";
import { ask, openQuestion } from "./questions.js";
import { ReviewQueue } from "./review-queue.js";
import { inTurn, isSaving, save, takeBack } from "./review-steps.js";
import { current, go, href } from "./state.js";
import { byAuthor, cleaned, stateName, termsText } from "./writing.js";

const SHOWN_STEPS = 5;
// Keys that follow an ignored one so closely are the rest of what was being typed.
const BURST_MILLISECONDS = 400;
const SHARES = Object.fromEntries([["", "All the words"], ...[2, 3, 4].flatMap((parts) => Array.from({ length: parts }, (_, place) => [`${place + 1}-${parts}`, `Share ${place + 1} of ${parts}`]))]);
const IMMEDIATE_KEYS = new Set("arnsu");
const reviews = [];

export async function render({ src, tgt }, pair, store) {
  const { list, share } = resumed();
  const [part, parts] = Object.hasOwn(SHARES, share) && share ? share.split("-") : [];
  const [own, chooser] = [listQuery(list), kept(`own list ${src} ${tgt}`, () => ownList({ src, tgt }))];
  if (!own) return [card(el("p", {}, "The list of this link was kept in another tab. Give it again below, or ", withoutList(share, "review without it"), ".")), chooser];
  if (!list && store.leavesToBase(src, tgt)) return [card(el("p", {}, `Review goes through this project's own words, and ${src}–${tgt} has none: it is answered by the base, ${store.base}. Give a list of your own.`)), chooser];
  const kind = kept(`review kind ${src} ${tgt}`, () => choice(KINDS));
  kind.onchange = () => reviewOthers({ list, share, kind: kind.value });
  const review = kept(`review ${src} ${tgt} ${list} ${part} ${parts} ${kind.value}`, () => new Review({ src, tgt }, { ...own, share: part, shares: parts, kind: kind.value }));
  if (!review.element.isConnected) await review.reopen();
  const shares = Object.assign(choice(SHARES), { value: part ? share : "", onchange: () => reviewOthers({ list, share: shares.value }) });
  const together = card(el("h3", {}, "With colleagues"), muted("Each take a share, and no two of you get the same word."), row(field("My share", shares)));
  const usual = store.hasTerms(src, tgt) ? "the documents' terms" : "the most frequent words";
  const inherited = store.base && muted(`Judging a translation from ${store.base} makes an entry in this project. The base does not change.`);
  const kinds = !list && store.hasTerms(src, tgt) && row(field("Kind", kind));
  return [review.element, kinds, inherited, list && !store.leavesToBase(src, tgt) && muted(withoutList(share, `Review ${usual} instead`)), el("div", { class: "grid" }, chooser, together)];
}

// This tab keeps each pair's share and list, since the links to other views drop them from the address.
const keptChoices = () => JSON.parse(recall("review")) ?? {};
const pairKey = () => `${current().src} ${current().tgt}`;
const keepChoice = ({ list, share }) => remember("review", JSON.stringify({ ...keptChoices(), [pairKey()]: { list, share } }));
const withoutList = (share, label) => el("a", { href: href({ share }), onclick: () => keepChoice({ share }) }, label);

// Returns the share and the list: those of the address, or else those that were chosen last.
function resumed() {
  if (!current().list && !current().share) history.replaceState(null, "", href({ ...current(), ...keptChoices()[pairKey()] }));
  keepChoice(current());
  return current();
}

// The controls that choose the words are below the word, which must be in sight before a key can judge it.
function reviewOthers(changes) {
  keepChoice(changes);
  go(changes);
  scrollTo(0, 0);
}

function ownList(pair) {
  const [pasted, file] = [el("textarea", { rows: 3, dir: "auto", oninput: () => (file.value = "") }), fileInput({ onchange: () => (pasted.value = "") })];
  const [encoding, encodingField] = encodingControl();
  const submit = async (sent) => {
    const [chosen, codec] = file.files[0] ? [file.files[0], encoding.value] : [new File([pasted.value], "your list")];
    const { words, notes } = await sendFile("word-lists", chosen, { ...pair, encoding: codec });
    const list = await keepList(words, chosen, codec);
    if (sent.isConnected) reviewOthers({ list, share: current().share });
    return muted(`Read ${counted(words.length, "word")}. ${notes.join(" ")}`);
  };
  return card(el("h3", {}, "A list of your own"), form("Review these", "Sending…", [field("Your words", pasted), row(field("Or a word list", file), encodingField)], submit));
}

addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input:not([type=radio]), textarea, select, dialog");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const review = reviews.find((one) => one.element.isConnected);
  if (/^[\p{L}\p{N}]$/u.test(event.key)) review?.press(event);
  else if (/^(.|Dead|Enter|Backspace)$/u.test(event.key)) review?.pressOther(event);
});
// A click is no part of a word.
addEventListener("click", () => reviews.forEach((review) => review.burst?.end()), { capture: true });

class Review {
  // Each has the `card` as it was, and the `entry` and its `change` unless the word was skipped.
  steps = [];
  ignoredAt = -Infinity;
  burst = null;

  constructor(pair, query) {
    reviews.push(this);
    Object.assign(this, { pair, word: el("div", { class: "reviewed" }), status: el("div", { role: "status" }), tally: muted(), trail: el("ul", { class: "trail", "aria-label": "Your latest steps" }) });
    this.queue = new ReviewQueue({ ...pair, ...query }, () => this.draw());
    this.actions = {
      a: () => this.judge("approved"),
      r: () => this.judge("rejected"),
      n: () => this.card && this.settle("", "ignored"),
      s: () => this.skip(),
      u: () => this.undo(),
      e: () => this.type(this.card?.candidates[this.card.chosen]?.word),
      t: () => this.type(),
    };
    // The second half of a double click would fall on the next word.
    const button = (key, label) => el("button", { type: "button", class: key !== "a" && "quiet", "aria-keyshortcuts": key, onclick: (event) => event.detail < 2 && !this.isHeld() && this.actions[key]() }, label, " ", el("kbd", {}, key));
    const buttons = [button("a", "Approve"), button("r", "Reject"), button("e", "Edit"), button("n", "Not a term"), button("s", "Skip"), button("u", "Undo")];
    this.element = card(this.word, this.typingForm(), el("div", { class: "row keys" }, buttons), this.status, this.trail, this.tally);
  }

  typingForm() {
    const oninput = () => {
      this.card.draft = this.typed.value;
      if (!this.typed.value) this.card.opening = null;
      this.choose(this.typed.value ? null : 0);
    };
    const onkeydown = (event) => {
      if (event.key !== "Escape" || event.isComposing) return;
      this.typed.value = "";
      oninput();
      this.typed.blur();
    };
    const onsubmit = (event) => {
      event.preventDefault();
      if (!this.card || this.isHeld() || !this.typed.value.trim()) return;
      this.choose(null);
      this.typed.blur();
      this.judge("approved");
    };
    this.typed = el("input", { dir: "auto", maxlength: 256, autocomplete: "off", autocapitalize: "none", onkeydown, oninput });
    return el("form", { class: "row typing", onsubmit }, field(["A better translation ", el("kbd", {}, "t")], this.typed), el("button", { class: "quiet" }, "Use it"));
  }

  get card() {
    return this.queue.cards[0];
  }

  // The glossary may have changed while another view was shown.
  async reopen() {
    if (!isSaving()) this.queue.passed = new Set(this.queue.skipped);
    this.queue.restart(this.card?.draft ? [this.card] : []);
    await this.queue.refill();
    this.draw();
  }

  press(event) {
    // By its place too, so that the keys work on a keyboard of another script.
    const key = /^[a-z0-9]$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace(/^(Key|Digit)/, "").toLowerCase();
    const isChoice = /^[1-9]$/.test(key);
    if (isChoice) this.burst?.end();
    else if (this.burst?.isOpen && !IMMEDIATE_KEYS.has(key)) return this.typeBurst();
    const isLoading = !this.card && !this.queue.isComplete;
    if (isLoading || event.timeStamp < this.ignoredAt + BURST_MILLISECONDS) {
      this.ignoredAt = event.timeStamp;
      if (this.burst?.isOpen) this.burst.add(event.key);
      return this.say("That key came before the word was shown, and did nothing.");
    }
    // Any other letter begins a translation, so that the letters after it are not taken for judgements.
    if (!isChoice && !Object.hasOwn(this.actions, key)) return this.type();
    event.preventDefault();
    if (isChoice) {
      if (this.card?.candidates[key - 1]) this.choose(key - 1);
    } else if (key === "t" || key === "e") {
      this.actions[key]();
      this.noteOpening(event);
    } else {
      if (!this.burst?.isOpen) this.burst = new KeyBurst(this.mark());
      this.burst.add(event.key);
      if (!this.isHeld()) this.actions[key]();
    }
  }

  // A space, a mark or an accent goes on with a word, and Enter ends one, such as "sans".
  pressOther(event) {
    if (!this.burst?.isOpen || (event.key === "Enter" && this.burst.text.length < 2)) return;
    this.typeBurst();
    if (event.key !== "Enter") return;
    event.preventDefault();
    this.typed.form.requestSubmit();
  }

  mark() {
    const [rewindQueue, steps] = [this.queue.mark(), [...this.steps]];
    return () => {
      rewindQueue();
      this.steps = steps.filter((step) => !step.isDiscarded);
    };
  }

  typeBurst() {
    const text = this.burst.takeAsText();
    this.ignoredAt = -Infinity;
    this.say();
    this.draw();
    this.type(text);
  }

  // Does `work` in its turn, unless the key that asked for it turns out to be a letter of a word.
  later(work) {
    const stands = this.burst?.isOpen ? this.burst.stands : true;
    inTurn(async () => (await stands) && work());
  }

  // If the typing goes straight on, `t` or `e` may be the word's first letter, as in "table".
  noteOpening({ key, timeStamp }) {
    const [typedFor, given] = [this.card, this.typed.value];
    const note = (event) => typedFor === this.card && (typedFor.opening = event.timeStamp < timeStamp + BURST_MILLISECONDS ? { key, given } : null);
    if (typedFor) this.typed.addEventListener("input", note, { once: true });
  }

  // Returns the translation that was meant. The user is asked only if the key and the text make a known word.
  async meant({ card: { opening, chosen }, entry: { source, target } }) {
    if (chosen !== null || !opening || !target.startsWith(opening.given) || target === opening.given) return target;
    const whole = opening.key + target.slice(opening.given.length);
    const answer = await getQuietly("translate", { src: this.pair.tgt, tgt: this.pair.src, word: whole.split(" ")[0], k: 1 }).catch(() => null);
    if (answer?.status !== "ok") return target;
    const question = el("p", {}, "Is ", el("kbd", {}, opening.key), " the first letter of your translation of ", word(source), "?");
    return (await ask(question, { whole: word(whole), rest: word(target) })) === "whole" ? cleaned(whole) : target;
  }

  // Nothing more is judged while an earlier step waits for the user.
  isHeld() {
    const question = openQuestion();
    if (!question) return false;
    this.say("First answer the question at the top.");
    if (document.activeElement !== this.typed) question.focus();
    return true;
  }

  say(...message) {
    fill(this.status, message.length > 0 && muted(message));
  }

  // `place` is null for the translation that is typed.
  choose(place) {
    this.card.chosen = place;
    this.word.querySelectorAll("input[type=radio]").forEach((radio, own) => (radio.checked = own === place));
    this.typed.classList.toggle("chosen", place === null);
  }

  type(text) {
    if (!this.card) return;
    if (text) this.card.draft = this.typed.value = text;
    if (this.card.draft) this.choose(null);
    this.typed.focus();
  }

  judge(state) {
    const judged = this.card;
    if (!judged) return;
    const target = judged.chosen === null ? state === "approved" && judged.draft.trim() : judged.candidates[judged.chosen]?.word;
    if (target) this.settle(target, state);
    else this.say("No candidate is chosen.");
  }

  settle(target, state) {
    const { card: judged, queue } = this;
    if (state !== "rejected") queue.pass(false);
    // The word stays after its last candidate too, so that a translation can be typed.
    else queue.cards[0] = { ...judged, candidates: judged.candidates.filter((entry) => entry.word !== target), chosen: judged.draft ? null : 0 };
    const step = { card: judged, entry: { source: cleaned(judged.word), target: cleaned(target), state }, outcome: "saving…" };
    this.record(step);
    this.later(() => this.save(step));
  }

  skip() {
    const skipped = this.card;
    if (!skipped) return;
    this.queue.pass(true);
    this.record({ card: skipped, outcome: "skipped" });
  }

  record(step) {
    this.steps.push(step);
    this.say();
    this.draw();
  }

  async save(step) {
    step.entry.target &&= await this.meant(step);
    const saved = await save(this.pair, step.entry);
    if (saved.outcome) return this.discard(step, saved.outcome);
    Object.assign(step, { change: saved.change?.id, outcome: saved.change ? step.entry.state : "theirs kept", isConfirmation: saved.agreed });
    if (saved.agreed) this.say(word(step.card.word), " had already been judged so", byAuthor(saved.author), ". Someone else may be at the same words.");
    // A colleague has probably judged the next words too. The word on the screen goes only after the user's own click.
    if (saved.wereAsked || saved.agreed) this.queue.restart(this.card && (saved.agreed || this.card.draft) ? [this.card] : []);
    this.draw();
  }

  // The word comes back with what was typed for it, unless a later step has settled it.
  discard(step, outcome) {
    step.isDiscarded = true;
    const isLast = this.steps.findLast((one) => one.card.word === step.card.word) === step;
    this.steps = this.steps.filter((one) => one !== step);
    if (isLast) this.queue.putBack(step.card);
    this.say(word(step.card.word), `: ${outcome}.`);
    this.draw();
  }

  undo() {
    const step = this.steps.pop();
    if (!step) return this.say("Nothing to undo here. Earlier changes are under “Glossary”.");
    this.queue.putBack(step.card);
    this.say(word(step.card.word), step.entry ? ": undoing…" : ": undone.");
    this.draw();
    if (!step.entry) return;
    this.later(async () => {
      const outcome = step.change ? await takeBack(this.pair, step.entry, step.change) : "nothing had been saved";
      this.say(word(step.card.word), `: ${outcome}.`, step.isConfirmation && " The earlier judgement, which was the same, stands.");
    });
  }

  draw() {
    const { card: shown, queue } = this;
    // A save or a batch that ends must not disturb the word, or what is being typed for it.
    if (!shown || shown !== this.drawn) {
      const isNextWord = shown && shown.word !== this.drawn?.word;
      this.drawn = shown;
      fill(this.word, shown ? this.candidates(shown) : this.withoutWord());
      if (isNextWord) this.word.querySelector("h2").scrollIntoView({ block: "nearest" });
      Object.assign(this.typed, { value: shown?.draft ?? "", disabled: !shown });
      this.typed.classList.toggle("chosen", shown?.chosen === null);
    }
    const line = ({ card: { word: source }, entry, outcome }) => el("li", {}, badge(entry?.state === outcome ? outcome : "count", stateName(outcome)), " ", termsText(entry ?? { source }));
    fill(this.trail, this.steps.slice(-SHOWN_STEPS).reverse().map(line));
    const left = queue.unfetched != null && ` ${queue.words && queue.unfetched ? "At most " : ""}${count(queue.unfetched + queue.cards.length)} of your list to go.`;
    fill(this.tally, `${count(this.steps.filter((step) => step.change).length)} judged so far.`, left);
    queue.refill();
  }

  candidates({ answer, candidates, chosen }) {
    const candidate = (entry, place) =>
      el(
        "label",
        { class: "candidate" },
        el("input", { id: `candidate-${place}`, type: "radio", name: "candidate", checked: place === chosen, onchange: () => this.choose(place) }),
        el("span", {}, el("kbd", {}, `${place + 1}`), " ", word(displayed(entry)), " ", support(answer, entry), " ", originBadge(entry, this.queue.via)),
        meter(entry.confidence, "Confidence"),
        example(entry.example, entry.word),
      );
    return [
      el("h2", { "aria-live": "polite" }, word(answer.word), answer.status !== "ok" && [" ", badge(answer.status)]),
      example(answer.example, answer.word),
      answer.withheld && muted("Your dictionary gives ", word(answer.withheld.join(", ")), ", in rows that seem misaligned."),
      candidates.length ? el("div", { role: "radiogroup", "aria-label": "Candidates" }, candidates.map(candidate)) : muted("No candidate is left. Type a translation, or skip the word."),
      concordance(this.pair, answer),
    ];
  }

  withoutWord() {
    const { queue } = this;
    const button = (label, prepare) => {
      const onclick = () => {
        prepare();
        this.draw();
      };
      return el("button", { type: "button", onclick }, label);
    };
    const takeUpSkipped = () => {
      for (const text of queue.skipped) queue.passed.delete(text);
      queue.skipped.clear();
      queue.restart([]);
    };
    if (queue.error) return [el("h2", {}, "The next words did not load"), problem(queue.error), button("Try again", () => (queue.error = null))];
    if (!queue.isComplete) return el("h2", { class: "muted" }, "Loading the next words…");
    return [
      el("h2", {}, "No words are left"),
      queue.skipped.size > 0 && el("p", {}, button(`Go back to the ${counted(queue.skipped.size, "skipped word")}`, takeUpSkipped)),
      el("p", {}, trainLink("Train the pair", "", " to let a model learn from the glossary.")),
    ];
  }
}
