import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { unpackDocuments } from '../../search/index/document-table.js';
import { readBlock, unpack } from '../../search/index/posting-blocks.js';
import { SegmentBuilder } from '../../search/index/segment-builder.js';
import { analyse, keyOf, termOf, widthOf } from '../../search/text/terms.js';
import { scanWords } from '../../search/text/words.js';

function wordsOf(text) {
  const words = [];
  scanWords(text, (start, end) => words.push(analyse(text.slice(start, end))));
  return words;
}

describe('words', () => {
  test.each([
    ['maximumPoolSize', 'maximum pool size'],
    ['MAXIMUM_POOL_SIZE', 'maximum pool size'],
    ['parseHTTPResponse base64Encode', 'parse http response base64 encode'],
    ['URLs sha256 3F78A0', 'urls sha256 3f78a0'],
    ['__init__.py', 'init py'],
    ['src/main\\Pool.kt:42', 'src main pool kt 42'],
    ['Café GRÖSSE größe Łódź', 'cafe grosse grosse lodz'],
    ['ПРИВЕТ, мир', 'привет мир'],
    ['ｆｕｌｌ ﬁle', 'full file'],
    ['修复cache了 ガギ 한글', '修 复 cache 了 ガ ギ 한 글'],
    ['𠮷 ok👍🏽go ⚠️ ___', '𠮷 ok go'],
  ])('%s', (text, parts) => {
    expect(wordsOf(text).flatMap((word) => word.parts)).toEqual(parts.split(' '));
  });

  test('forms of a word share a stem, and keep their spelling', () => {
    const terms = ['run', 'running', 'ran'].map((word) => termOf(keyOf(word, 1)));
    expect(terms).toEqual(['run', 'running', 'ran'].map((surface) => ({ stem: 'run', surface, span: 1 })));
  });
});

test('a word is as wide as it has parts', () => {
  const word = fc.string({ unit: fc.constantFrom(...'aZ9_ßÉéÿ缓\u0301'), minLength: 1 });
  fc.assert(fc.property(word, (each) => widthOf(each) === analyse(each).parts.length));
});

describe('a segment', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      ' ',
      ' ',
      '/',
      '_',
      'a',
      'aB',
      'Pool',
      '缓',
      'é',
      'ß',
      '\ud800',
      '㎞',
      'ﷺ',
      'x'.repeat(130),
      'go '.repeat(1100),
    ),
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  const text = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(''));

  test('holds the positions that a plain reading of its documents gives', () => {
    fc.assert(
      fc.property(fc.array(text, { minLength: 1, maxLength: 6 }), (texts) => {
        const expected = new Map();
        const put = (key, position) => (expected.get(key) ?? expected.set(key, []).get(key)).push(position);
        let position = 0;
        const ends = texts.map((each) => {
          for (const { whole, parts } of wordsOf(each)) {
            if (parts.length > 1) put(keyOf(whole, parts.length), position);
            for (const part of parts) put(keyOf(part, 1), position++);
          }
          return position++;
        });

        const documents = texts.map((each, seq) => ({ text: each, seq, field: 0, time: 0, indexNo: 1 }));
        const [{ blocks, documents: table }] = new SegmentBuilder().add(documents, true);
        const stored = new Map();
        for (const [n, end] of blocks.ends.entries()) {
          readBlock(blocks.bytes.subarray(blocks.ends[n - 1], end), (key, count, gaps) => {
            const positions = new Int32Array(count);
            unpack(gaps, 0, positions, 0);
            stored.set(key, [...(stored.get(key) ?? []), ...positions]);
          });
        }
        expect(stored).toEqual(expected);
        const inDuckDbOrder = [...stored.keys()].sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
        expect([...stored.keys()]).toEqual(inDuckDbOrder);

        expect([...unpackDocuments([table, table]).documents.end]).toEqual([
          ...ends,
          ...ends.map((end) => end + position),
        ]);
      }),
      { numRuns: 150 },
    );
  });
});
