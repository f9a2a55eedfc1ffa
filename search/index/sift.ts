import { hasOwnPosition } from '../text/terms.js';
import { type DocumentTable, type PlacedDocument, packDocuments } from './document-table.js';
import { type Blocks, BlockWriter, readBlock, unpack } from './posting-blocks.js';
import { isFarFromFull, type Segment } from './segment-builder.js';
import { UnsoundIndex } from './unsound.js';

/** The positions of documents that stay and lie together, and how far they move down. */
interface Run {
  readonly from: number;
  to: number;
  readonly shift: number;
}

/**
 * The segment that the builder would have made of some of these documents. It works on positions and reads no text,
 * which is many times faster than building it again. It throws if the blocks lack any of their words.
 *
 * @param numbers The `index_no` that each document takes, by the one that it has. The others go, and one must stay.
 */
export function sift(
  table: DocumentTable,
  blocks: readonly Uint8Array[],
  numbers: ReadonlyMap<number, number>,
): Omit<Segment, 'characters'> {
  const kept: PlacedDocument[] = [];
  const runs: Run[] = [];
  let shift = 0;
  for (let n = 0; n < table.end.length; n++) {
    const indexNo = numbers.get(table.indexNo[n] as number);
    const [length, end] = [table.length[n] as number, table.end[n] as number];
    if (indexNo === undefined) {
      shift += length + 1;
      continue;
    }
    const run = runs.at(-1);
    if (run?.shift === shift) run.to = end;
    else runs.push({ from: end - length, to: end, shift });
    const [seq, time] = [table.seq[n] as number, table.time[n] as number];
    const [field, inConversation] = [table.field[n] as number, table.inConversation[n] as number];
    kept.push({ indexNo, seq, time, field, inConversation, length, end: end - shift });
  }
  const { moved, tokens, words, terms } = movePositions(blocks, runs);
  if (words !== kept.reduce((sum, { length }) => sum + length, 0)) throw new UnsoundIndex('a segment lacks words');
  return {
    documents: packDocuments(kept),
    blocks: moved,
    firstIndexNo: (kept[0] as PlacedDocument).indexNo,
    lastIndexNo: (kept.at(-1) as PlacedDocument).indexNo,
    small: isFarFromFull(tokens + kept.length, terms),
  };
}

/** A term that loses all its positions is left out, key and all. */
function movePositions(
  blocks: readonly Uint8Array[],
  runs: readonly Run[],
): { moved: Blocks; tokens: number; words: number; terms: number } {
  const writer = new BlockWriter(blocks.reduce((sum, block) => sum + block.length, 0));
  let [found, staying] = [new Int32Array(), new Uint32Array()];
  let [tokens, words, terms] = [0, 0, 0];
  for (const block of blocks) {
    readBlock(block, (key, count, gaps) => {
      if (count > found.length) [found, staying] = [new Int32Array(2 * count), new Uint32Array(2 * count)];
      unpack(gaps, 0, found, 0);
      const stay = keepWithin(runs, found, count, staying);
      if (stay === 0) return;
      writer.add(key, staying, 0, stay);
      tokens += stay;
      if (hasOwnPosition(key)) words += stay;
      terms++;
    });
  }
  return { moved: writer.finish(), tokens, words, terms };
}

/** Moves those of the `count` positions that lie in a run. They come out in order, whatever another archive's block held. */
function keepWithin(runs: readonly Run[], positions: Int32Array, count: number, staying: Uint32Array): number {
  let stay = 0;
  for (let r = 0, n = 0; r < runs.length && n < count; r++) {
    const { from, to, shift } = runs[r] as Run;
    for (let least = from; n < count && (positions[n] as number) < to; n++) {
      const position = positions[n] as number;
      if (position < least) continue;
      staying[stay++] = position - shift;
      least = position + 1;
    }
  }
  return stay;
}
