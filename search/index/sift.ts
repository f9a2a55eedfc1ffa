import { type DocumentTable, type PlacedDocument, packDocuments } from './document-table.js';
import { type Blocks, BlockWriter, readBlock, unpack } from './posting-blocks.js';

/** What is left of a segment when some of its documents are taken out. */
export interface Sifted {
  readonly documents: Uint8Array<ArrayBuffer>;
  readonly blocks: Blocks;
  readonly firstIndexNo: number;
  readonly lastIndexNo: number;
  /** The share of the segment's positions that stayed. */
  readonly share: number;
}

/** Stands for the position of a word that goes. */
const GONE = -1;

/**
 * The segment that the builder would have made of some of these documents. It works on positions and reads no text,
 * which is many times faster than building it again.
 *
 * @param numbers The `index_no` that each document takes, by the one that it has. The others go, and one must stay.
 */
export function sift(
  table: DocumentTable,
  blocks: readonly Uint8Array[],
  numbers: ReadonlyMap<number, number>,
): Sifted {
  const moved = new Int32Array((table.end.at(-1) as number) + 1).fill(GONE);
  const kept: PlacedDocument[] = [];
  let position = 0;
  for (let n = 0; n < table.end.length; n++) {
    const indexNo = numbers.get(table.indexNo[n] as number);
    if (indexNo === undefined) continue;
    const [length, end] = [table.length[n] as number, table.end[n] as number];
    for (let from = end - length; from < end; from++) moved[from] = position++;
    const [seq, time] = [table.seq[n] as number, table.time[n] as number];
    const [field, inConversation] = [table.field[n] as number, table.inConversation[n] as number];
    kept.push({ indexNo, seq, time, field, inConversation, length, end: position++ });
  }
  return {
    documents: packDocuments(kept),
    blocks: movePositions(blocks, moved),
    firstIndexNo: (kept[0] as PlacedDocument).indexNo,
    lastIndexNo: (kept.at(-1) as PlacedDocument).indexNo,
    share: position / moved.length,
  };
}

/** A term that loses all its positions is left out, key and all. */
function movePositions(blocks: readonly Uint8Array[], moved: Int32Array): Blocks {
  const writer = new BlockWriter();
  const [found, staying] = [new Int32Array(moved.length), new Uint32Array(moved.length)];
  for (const block of blocks) {
    readBlock(block, (key, count, gaps) => {
      unpack(gaps, 0, found, 0);
      let stay = 0;
      for (let n = 0, last = GONE; n < count; n++) {
        const position = moved[found[n] as number] as number;
        if (position > last) staying[stay++] = last = position;
      }
      if (stay > 0) writer.add(key, staying, 0, stay);
    });
  }
  return writer.finish();
}
