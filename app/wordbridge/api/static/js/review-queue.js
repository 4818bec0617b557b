// The words that wait in Review. The first is the one on the screen.

import { get, patiently } from "./api.js";

const [BATCH, LARGEST_BATCH, FEW] = [20, 100, 5];
// A list that is not uploaded goes in the address, and a proxy may refuse one that is much longer.
const ADDRESS_BYTES = 4000;

// A word as it is shown. What the dictionary's misaligned rows gave comes last, since it is probably wrong.
function cardOf(answer) {
  const withheld = (answer.withheld ?? []).filter((text) => !answer.translations.some((entry) => entry.word === text));
  return { answer, word: answer.word, candidates: [...answer.translations, ...withheld.map((text) => ({ word: text }))], chosen: 0, draft: "" };
}

export class ReviewQueue {
  cards = [];
  // The words that the user has gone past, and those of them that were skipped.
  passed = new Set();
  skipped = new Set();
  isComplete = false;
  error = null;
  // Of a list, how many words have not been fetched yet.
  unfetched = null;

  // `words` are a list that only this page has. It is sent a part at a time, and `sent` counts its words.
  constructor({ words, ...query }, onchange) {
    Object.assign(this, { words, query, onchange, sent: 0 });
  }

  pass(isSkipped) {
    const { word } = this.cards.shift();
    this.passed.add(word);
    if (isSkipped) this.skipped.add(word);
  }

  putBack(card) {
    for (const words of [this.passed, this.skipped]) words.delete(card.word);
    this.cards = [card, ...this.cards.filter((one) => one.word !== card.word)];
  }

  // Returns a function that puts the queue back as it is now. Words that have been fetched by then stay.
  mark() {
    const [cards, passed, skipped] = [[...this.cards], new Set(this.passed), new Set(this.skipped)];
    return () => {
      const held = new Set(cards.map((card) => card.word));
      const fetched = this.cards.filter(({ word }) => !held.has(word) && !passed.has(word));
      Object.assign(this, { cards: [...cards, ...fetched], passed, skipped });
    };
  }

  // Reads the words anew, but for the `kept` cards, since the glossary has changed elsewhere.
  restart(kept) {
    Object.assign(this, { cards: kept, after: null, sent: 0, isComplete: this.words?.length === 0, error: null, loading: null });
  }

  // Fetches ahead, so that the user seldom waits.
  async refill() {
    while (this.cards.length <= FEW && !this.isComplete && !this.error) await (this.loading ??= this.fetchBatch());
  }

  // Goes on after the last word that was fetched. An offset would pass over words as a colleague judges earlier ones.
  fetchBatch() {
    const limit = this.after ? BATCH : Math.min(LARGEST_BATCH, BATCH + this.skipped.size);
    const words = this.words && this.nextWords();
    const loading = patiently(() => get("review", words ? { ...this.query, words, limit: words.length } : { ...this.query, after: this.after, limit }))
      .then((found) => loading === this.loading && (words ? this.takePart(found, words.length) : this.take(found, limit)))
      .catch((error) => loading === this.loading && (this.error = error))
      .then(() => {
        if (loading !== this.loading) return;
        this.loading = null;
        this.onchange();
      });
    return loading;
  }

  nextWords() {
    let bytes = 0;
    const fits = (text, place) => (bytes += `&${new URLSearchParams({ words: text })}`.length) <= ADDRESS_BYTES || place === 0;
    return this.words.slice(this.sent, this.sent + LARGEST_BATCH).filter(fits);
  }

  takePart({ via, words }, asked) {
    this.add(words);
    this.sent += asked;
    Object.assign(this, { via, isComplete: this.sent === this.words.length, unfetched: this.words.length - this.sent });
  }

  add(words) {
    const held = new Set(this.cards.map((card) => card.word));
    this.cards.push(...words.filter(({ word }) => !held.has(word) && !this.passed.has(word)).map(cardOf));
  }

  take({ version, via, words, waiting }, limit) {
    // Another version has another order.
    const isReordered = this.after && version !== this.version;
    Object.assign(this, { version, via });
    if (isReordered) return (this.after = null);
    this.add(words);
    Object.assign(this, { after: words.at(-1)?.word, isComplete: words.length < limit, unfetched: waiting && waiting - words.length });
  }
}
