// Tells Review's keys from a word that begins with the same letters, as "analyse" does with approve, not a term, approve.
// Each key acts on the screen at once, but nothing is saved until the typing pauses.

// Nobody reads a word and judges it in less time than this.
const PAUSE_MILLISECONDS = 500;

// Keys that follow each other with no pause. `rewind` puts the screen back as it was before the first.
export class KeyBurst {
  text = "";
  isOpen = true;

  constructor(rewind) {
    this.rewind = rewind;
    // Resolves with whether the keys were commands.
    this.stands = new Promise((resolve) => (this.settle = resolve));
  }

  add(letter) {
    this.text += letter;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.end(), PAUSE_MILLISECONDS);
  }

  end() {
    this.isOpen = false;
    this.settle(true);
  }

  // The keys were the start of a word. Returns its letters.
  takeAsText() {
    this.isOpen = false;
    this.settle(false);
    this.rewind();
    return this.text;
  }
}
