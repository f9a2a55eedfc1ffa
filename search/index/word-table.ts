/** A slot holds a word's hash, where it starts in `#characters`, its length and its value. */
const WIDTH = 4;

/** Maps words to numbers other than 0. Unlike a `Map`, it finds a word where it stands in a text, without copying it. */
export class WordTable {
  /** Open addressing. A slot whose value is 0 is free. */
  #slots = new Int32Array(WIDTH << 12);
  #shift = 32 - 12;
  #count = 0;
  #characters = new Uint16Array(1 << 14);
  #used = 0;

  /** 0 for a word that is not here. Words with the same hash are told apart by their characters. */
  get(units: Uint16Array, start: number, end: number, hash: number): number {
    const slots = this.#slots;
    const characters = this.#characters;
    for (let slot = this.#firstSlot(hash); slots[slot + 3] !== 0; slot = (slot + WIDTH) & (slots.length - 1)) {
      if (slots[slot] !== hash || slots[slot + 2] !== end - start) continue;
      let at = start;
      for (let stored = slots[slot + 1] as number; at < end && characters[stored] === units[at]; stored++) at++;
      if (at === end) return slots[slot + 3] as number;
    }
    return 0;
  }

  /** The word must not be here yet. */
  add(word: string, hash: number, value: number): void {
    if (this.#used + word.length > this.#characters.length) {
      const larger = new Uint16Array(2 * (this.#used + word.length));
      larger.set(this.#characters);
      this.#characters = larger;
    }
    for (let n = 0; n < word.length; n++) this.#characters[this.#used + n] = word.charCodeAt(n);
    this.#place(hash, this.#used, word.length, value);
    this.#used += word.length;
    if (++this.#count * 2 * WIDTH > this.#slots.length) this.#grow();
  }

  #firstSlot(hash: number): number {
    return (Math.imul(hash, 0x9e3779b1 | 0) >>> this.#shift) * WIDTH;
  }

  #place(hash: number, start: number, length: number, value: number): void {
    const slots = this.#slots;
    let slot = this.#firstSlot(hash);
    while (slots[slot + 3] !== 0) slot = (slot + WIDTH) & (slots.length - 1);
    slots[slot] = hash;
    slots[slot + 1] = start;
    slots[slot + 2] = length;
    slots[slot + 3] = value;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(4 * old.length);
    this.#shift -= 2;
    for (let slot = 0; slot < old.length; slot += WIDTH) {
      const value = old[slot + 3] as number;
      if (value !== 0) this.#place(old[slot] as number, old[slot + 1] as number, old[slot + 2] as number, value);
    }
  }
}
