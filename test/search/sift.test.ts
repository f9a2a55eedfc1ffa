import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unpackDocuments } from '../../search/index/document-table.js';
import { SegmentBuilder } from '../../search/index/segment-builder.js';
import { sift } from '../../search/index/sift.js';

const WORDS = ['pool', 'pools', 'maxPoolSize', 'MAX_POOL', '缓存', 'db/Pool.kt', '___', '!', 'often '.repeat(5000)];
const text = fc.array(fc.oneof(fc.constantFrom(...WORDS), fc.string()), { maxLength: 5 }).map((all) => all.join(' '));
const document = fc.record({ text, field: fc.nat(9), inConversation: fc.nat(1), seq: fc.nat(), time: fc.nat() });
const session = fc.record({ documents: fc.array(document, { minLength: 1, maxLength: 3 }), stays: fc.boolean() });

test('a sifted segment has the bytes of one that was built from the documents that stay', () => {
  const sessions = fc.array(session, { minLength: 1, maxLength: 5 }).filter((all) => all.some(({ stays }) => stays));
  fc.assert(
    fc.property(sessions, (all) => {
      const numbered = all.flatMap(({ documents }, indexNo) => documents.map((one) => ({ ...one, indexNo })));
      const numbers = new Map(all.flatMap(({ stays }, indexNo) => (stays ? [[indexNo, indexNo + 7]] : [])));
      const staying = numbered
        .filter(({ indexNo }) => numbers.has(indexNo))
        .map((one) => ({ ...one, indexNo: numbers.get(one.indexNo) }));
      const [[whole], [expected]] = [numbered, staying].map((documents) => new SegmentBuilder().add(documents, true));
      const { ends, bytes } = whole.blocks;
      const blocks = ends.map((end, n) => bytes.subarray(ends[n - 1] ?? 0, end));

      const sifted = sift(unpackDocuments([whole.documents]).documents, blocks, numbers);
      const { characters: _, ...built } = expected;
      expect(sifted).toEqual(built);
    }),
    { numRuns: 40 },
  );
});
