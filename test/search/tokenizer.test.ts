import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { unpackDocuments } from '../../search/index/document-table.js';
import { readBlock, unpack } from '../../search/index/posting-blocks.js';
import { SegmentBuilder } from '../../search/index/segment-builder.js';
import { readable } from '../../search/text/readable.js';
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
    ['C++17, C#, F#. g++ and C', 'c++ 17 c# f# g++ and c'],
    ['i++; notepad++ a+b a++b +++ x.html#top a#b issue#7', 'i ++ notepad ++ a b a b x html top a b issue 7'],
    ['Новый ёж', 'новый еж'],
    ['ช่วยเปลี่ยนสีของปุ่มCSSนี้', 'ช่วย เปลี่ยน สี ของ ปุ่ม css นี้'],
  ])('%s', (text, parts) => {
    expect(wordsOf(text).flatMap((word) => word.parts)).toEqual(parts.split(' '));
  });

  test('a long run of Thai gives the words that its sentences give', () => {
    const sentence = 'การชำระเงินล้มเหลวเมื่อฐานข้อมูลทำงานช้า';
    expect(wordsOf(sentence.repeat(200))).toEqual(Array(200).fill(wordsOf(sentence)).flat());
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

describe('encoded data', () => {
  const base64 = (seed, bytes) => createHash('shake256', { outputLength: bytes }).update(seed).digest('base64');
  const long = base64('image', 901);

  test.each([
    [`see ![x](data:image/png;base64,${long}) here`, 'see ![x](data:image/png;base64,…) here'],
    [`url("data:image/svg+xml,${'%3Csvg%20'.repeat(9)}")`, 'url("data:image/svg+xml,…")'],
    [`{"image":"${long}"}`, '{"image":"…"}'],
    [`{"image":"${Buffer.from(long, 'base64').toString('base64url')}"}`, '{"image":"…"}'],
    [`BEGIN\r\n${long.match(/.{1,64}/g).join('\r\n')}\r\nEND`, 'BEGIN\r\n…\r\nEND'],
    [`${base64('mail', 90).replace(/.{76}/, '$&\n')}\nsent`, '…\nsent'],
    [`${Buffer.from('The pool ran out under load. '.repeat(9)).toString('base64')}\ndone`, '…\ndone'],
  ])('is left out (%#)', (text, kept) => {
    expect(readable(text)).toBe(kept);
  });

  test.each([
    '/home/dev/src/main/java/com/example/shop/API/V2/HTTPClient/XMLParser/OrderService',
    'shouldReturnHTTP404WhenUserIDIsNotFoundInDBAndCacheIsEmptyForGET',
    'SPRING_DATASOURCE_HIKARI_MAXIMUM_POOL_SIZE_FOR_THE_READ_ONLY_REPLICA_in_eu',
    createHash('sha256').update('a').digest('hex'),
    createHash('sha256').update('a').digest('hex').toUpperCase(),
    `data:image/png;base64,$\{encodeTheWholeScreenshot(page)}`,
  ])('%s is not', (text) => {
    expect(readable(text)).toBe(text);
  });
});

test('two words with the same hash stay two words', () => {
  const words = ['declinate', 'macallums', 'costarring', 'liquid'];
  const hashes = [];
  scanWords(words.join(' '), (_start, _end, hash) => hashes.push(hash));
  expect([hashes[0], hashes[2]]).toEqual([hashes[1], hashes[3]]);
  const document = { text: [...words, ...words].join(' '), seq: 0, field: 0, time: 0, indexNo: 1 };
  const counts = {};
  readBlock(new SegmentBuilder().add([document], true)[0].blocks.bytes, (key, count) => {
    counts[termOf(key).surface] = count;
  });
  expect(counts).toEqual({ declinate: 2, macallums: 2, costarring: 2, liquid: 2 });
});

test('a term is not taken for a word that is spelt like it, and that means another', () => {
  const words = ['ß'.repeat(70), 's'.repeat(140)];
  for (const text of [words.join(' '), words.toReversed().join(' ')]) {
    const lengths = [];
    const [{ blocks }] = new SegmentBuilder().add([{ text, seq: 0, field: 0, time: 0, indexNo: 1 }], true);
    readBlock(blocks.bytes, (key) => lengths.push(termOf(key).surface.length));
    expect(lengths).toEqual([128, 140]);
  }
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
      '++',
      '#',
      'ปุ่ม',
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
          for (const { whole, parts } of wordsOf(readable(each))) {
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
