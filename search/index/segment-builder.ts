import { readable } from '../text/readable.js';
import { scanWords } from '../text/words.js';
import { type PlacedDocument, packDocuments } from './document-table.js';
import type { NumberedDocument } from './documents.js';
import { type Blocks, BlockWriter } from './posting-blocks.js';
import { STACKED, Vocabulary } from './vocabulary.js';

/** An immutable part of the index. Positions count words from its first document. */
export interface Segment {
  readonly documents: Uint8Array<ArrayBuffer>;
  readonly blocks: Blocks;
  readonly characters: number;
  readonly firstIndexNo: number;
  readonly lastIndexNo: number;
  /** Building it again from its sessions is cheap: it is far from full, and holds each of them whole. */
  readonly small: boolean;
}

// A search visits every segment, and a builder holds one in memory: about 8 bytes a token and 150 a term.
const SEGMENT_TOKENS = 3_000_000;
const SEGMENT_TERMS = 250_000;
/** A segment is small below this share of its size. */
const SMALL = 1 / 3;

export function isFarFromFull(tokens: number, terms: number): boolean {
  return tokens < SMALL * SEGMENT_TOKENS && terms < SMALL * SEGMENT_TERMS;
}

/** Stands between two documents. */
const GAP = -1;

/** Turns a stream of documents into segments. */
export class SegmentBuilder {
  #vocabulary = new Vocabulary();
  #tokens = new Int32Array(1 << 16);
  #count = 0;
  #position = 0;
  #placed: PlacedDocument[] = [];
  #characters = 0;
  #lastIndexNoBefore = -1;

  /** Returns the segments that these documents completed. After the `last` ones, it returns the rest too. */
  add(documents: readonly NumberedDocument[], last: boolean): Segment[] {
    const segments: Segment[] = [];
    for (const document of documents) {
      this.#addDocument(document);
      if (this.#fullness >= 1) segments.push(this.#cut());
    }
    if (last && this.#count > 0) segments.push(this.#cut());
    return segments;
  }

  #addDocument(document: NumberedDocument): void {
    const { indexNo, seq, field, inConversation, time } = document;
    const text = readable(document.text);
    this.#characters += document.text.length;
    // "aB" is the densest word: three terms from two characters.
    const most = this.#count + 2 * text.length + 1;
    if (most > this.#tokens.length) {
      const larger = new Int32Array(Math.max(most, Math.min(4 * this.#tokens.length, 1.1 * SEGMENT_TOKENS) | 0));
      larger.set(this.#tokens.subarray(0, this.#count));
      this.#tokens = larger;
    }
    const tokens = this.#tokens;
    const vocabulary = this.#vocabulary;
    const { lists } = vocabulary;
    let count = this.#count;
    let position = this.#position;
    scanWords(text, (start, end, hash, units) => {
      const found = vocabulary.find(text, units, start, end, hash);
      if (found > 0) {
        tokens[count++] = found - 1;
        position++;
        return;
      }
      const terms = lists[~found] as number;
      for (let n = 1; n <= terms; n++) tokens[count++] = lists[~found + n] as number;
      position += Math.max(0, terms - 1);
    });
    tokens[count] = GAP;
    this.#placed.push({ indexNo, seq, field, inConversation, time, length: position - this.#position, end: position });
    this.#count = count + 1;
    this.#position = position + 1;
  }

  /** How near the segment is to its size, which is 1. */
  get #fullness(): number {
    return Math.max(this.#count / SEGMENT_TOKENS, this.#vocabulary.keys.length / SEGMENT_TERMS);
  }

  #cut(): Segment {
    const firstIndexNo = (this.#placed[0] as PlacedDocument).indexNo;
    const segment = {
      documents: packDocuments(this.#placed),
      blocks: invert(this.#tokens.subarray(0, this.#count), this.#vocabulary.keys),
      characters: this.#characters,
      firstIndexNo,
      lastIndexNo: (this.#placed.at(-1) as PlacedDocument).indexNo,
      small: isFarFromFull(this.#count, this.#vocabulary.keys.length) && firstIndexNo !== this.#lastIndexNoBefore,
    };
    this.#lastIndexNoBefore = segment.lastIndexNo;
    this.#vocabulary = new Vocabulary();
    this.#placed = [];
    this.#count = this.#position = this.#characters = 0;
    return segment;
  }
}

function invert(tokens: Int32Array, keys: readonly string[]): Blocks {
  const starts = startsOf(tokens, keys.length);
  const positions = positionsOf(tokens, starts);
  // More than it takes, since room that is never written costs nothing, and a buffer that grows leaves copies.
  const writer = new BlockWriter(3 * positions.length + 16 * keys.length);
  for (const term of inKeyOrder(keys))
    writer.add(keys[term] as string, positions, starts[term] as number, starts[term + 1] as number);
  return writer.finish();
}

/** Where each term's positions start, when they lie term after term. */
function startsOf(tokens: Int32Array, terms: number): Uint32Array {
  const starts = new Uint32Array(terms + 1);
  for (let n = 0; n < tokens.length; n++) {
    const token = tokens[n] as number;
    if (token !== GAP) (starts[(token & ~STACKED) + 1] as number)++;
  }
  for (let term = 0; term < terms; term++) (starts[term + 1] as number) += starts[term] as number;
  return starts;
}

function positionsOf(tokens: Int32Array, starts: Uint32Array): Uint32Array {
  const next = starts.slice();
  const positions = new Uint32Array(starts.at(-1) as number);
  for (let n = 0, position = 0; n < tokens.length; n++) {
    const token = tokens[n] as number;
    if (token !== GAP) positions[(next[token & ~STACKED] as number)++] = position;
    if (token < STACKED) position++;
  }
  return positions;
}

/** Most comparisons are settled by a number made of the first characters, without a look at the strings. */
function inKeyOrder(keys: readonly string[]): number[] {
  const fronts = Float64Array.from(keys, frontOf);
  const compare = (a: number, b: number): number =>
    (fronts[a] as number) - (fronts[b] as number) || ((keys[a] as string) < (keys[b] as string) ? -1 : 1);
  return keys.map((_, term) => term).sort(compare);
}

/** Seven characters of seven bits. After one that has more, all keys count as equal. */
function frontOf(key: string): number {
  let front = 0;
  for (let n = 0, unit = 0; n < 7; n++) {
    if (unit < 127) unit = n < key.length ? Math.min(key.charCodeAt(n), 127) : 0;
    front = 128 * front + unit;
  }
  return front;
}
