import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadEmbedder } from '../../search/meaning/embedder.js';
import { DIMENSIONS, FILES, ownFolder } from '../../search/meaning/model-state.js';
import { MODELS } from './models.js';

const embedder = await loadEmbedder(MODELS, { verify: true });
afterAll(() => embedder.close());

const cosine = (a: ArrayLike<number>, b: ArrayLike<number>): number =>
  Array.from(a).reduce((sum, value, n) => sum + value * b[n], 0);

test("the runtime's telemetry is off", () => {
  expect(process.env.ORT_DISABLE_TELEMETRY).toBe('1');
});

test('a paraphrase is nearer than another subject', async () => {
  const [asked, same, other] = await embedder.embed([
    'the app crashes when it starts',
    'Launching the program ends in a segfault.',
    'Rename the column of the billing table.',
  ]);
  expect(cosine(asked, same)).toBeGreaterThan(cosine(asked, other) + 0.2);
});

test('any text gives a vector of length 1, whatever else is embedded with it', async () => {
  const texts = ['a cache', '', '\ud800 🙂 \0', 'x'.repeat(100_000), 'many words '.repeat(5000), '[SEP] [CLS]'];
  const together = await embedder.embed(texts);
  for (const [n, vector] of together.entries()) {
    expect(vector).toHaveLength(DIMENSIONS);
    expect(cosine(vector, vector)).toBeCloseTo(1, 5);
    expect(await embedder.embed([texts[n]])).toEqual([vector]);
  }
});

test('the prepared files give the vectors of the published ones', async () => {
  const folder = ownFolder(MODELS);
  const load = createRequire(join(folder, 'any.js'));
  const { InferenceSession, Tensor } = load('onnxruntime-node');
  const { Tokenizer } = load('@huggingface/tokenizers');
  const text = 'Déjà vu: readFileSync() threw ENOENT in 数据 «constructor» at line 1042, почему? ☃';
  const { ids } = new Tokenizer(JSON.parse(readFileSync(join(folder, FILES.tokenizer), 'utf8')), {}).encode(text);
  const row = (values: number[]) => new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
  const session = await InferenceSession.create(join(folder, FILES.model));
  const { last_hidden_state } = await session.run({
    input_ids: row(ids),
    attention_mask: row(ids.map(() => 1)),
    token_type_ids: row(ids.map(() => 0)),
  });
  const sum = new Array(DIMENSIONS).fill(0);
  for (const [n, value] of last_hidden_state.data.entries()) sum[n % DIMENSIONS] += value;
  await session.release();
  const [vector] = await embedder.embed([text]);
  expect(cosine(vector, sum) / Math.hypot(...sum)).toBeCloseTo(1, 4);
});

test('the vocabulary knows English, and no other script', () => {
  expect(embedder.knownShare('Why is the build so slow?')).toBe(1);
  expect(embedder.knownShare('build сборка')).toBeCloseTo(5 / 11);
  expect(['Почему так медленно?', '为什么这么慢', '404 !', ''].map(embedder.knownShare)).toEqual([0, 0, 0, 0]);
});
