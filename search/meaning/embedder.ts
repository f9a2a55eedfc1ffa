import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { messageOf, UserError } from '../../pipeline/errors.js';
import { DIMENSIONS, damageAdvice, FILES, LIST_FILE, modelState, ownFolder } from './model-state.js';

export interface Embedder {
  /** A vector of length 1 for each text, which depends on that text alone. */
  embed(texts: readonly string[]): Promise<Float32Array[]>;
  /** From 0 to 1: how many of the text's letters are in words, or in pieces of words, that the model knows. */
  knownShare(text: string): number;
  close(): Promise<void>;
}

/** The model is absent or does not load. The message says what to do. */
export class ModelError extends UserError {
  override readonly name: string = 'ModelError';
}

// The parts that we use of two packages, which only `install meaning` fetches.
interface Runtime {
  readonly Tensor: new (type: 'int64', data: BigInt64Array, shape: number[]) => object;
  readonly InferenceSession: { create(path: string, options: object): Promise<Session> };
}
interface Session {
  run(inputs: Record<string, object>): Promise<{ last_hidden_state: { data: Float32Array } }>;
  release(): Promise<void>;
}
interface Tokenizer {
  readonly model: { readonly tokens_to_ids: Map<string, number> };
  encode(text: string): { ids: number[] };
  tokenize(text: string): string[];
}

/** The model is made for no more. The rest of a text is left out. */
const MOST_TOKENS = 256;
const MOST_CHARACTERS = MOST_TOKENS * 16;
/** One text is too little work for more. */
const MOST_THREADS = 4;

/** Throws a `ModelError`, and nothing else. Vectors that are kept need `verify`: altered weights would still load. */
export async function loadEmbedder(modelsDir: string, { verify = false } = {}): Promise<Embedder> {
  const found = modelState(modelsDir, { verify });
  if (found.state !== 'on') throw new ModelError(found.advice);
  silenceRuntime();
  try {
    return await embedderIn(ownFolder(modelsDir));
  } catch (error) {
    throw new ModelError(damageAdvice(modelsDir, messageOf(error).split('\n')[0] ?? ''));
  }
}

async function embedderIn(folder: string): Promise<Embedder> {
  const load = createRequire(join(folder, LIST_FILE));
  const { InferenceSession, Tensor }: Runtime = load('onnxruntime-node');
  const tokenizer = tokenizerIn(folder, load('@huggingface/tokenizers').Tokenizer);
  const session = await InferenceSession.create(join(folder, FILES.preparedModel), {
    graphOptimizationLevel: 'disabled',
    intraOpNumThreads: Math.min(availableParallelism(), MOST_THREADS),
    logSeverityLevel: 4,
    extra: {
      session: {
        use_memory_mapped_ort_model: '1',
        use_ort_model_bytes_for_initializers: '1',
        // Its threads spin between the steps of one text, which saves a quarter of the time, and rest after the last.
        force_spinning_stop: '1',
      },
    },
  });

  // One text at a time: the model scales its numbers by the range of all its input, so a batch would change them.
  const vectorOf = async (text: string): Promise<Float32Array> => {
    const { ids } = tokenizer.encode(text.slice(0, MOST_CHARACTERS));
    // The last token marks the end, and stays.
    ids.splice(MOST_TOKENS - 1, ids.length - MOST_TOKENS);
    const row = (data: BigInt64Array): object => new Tensor('int64', data, [1, ids.length]);
    const { last_hidden_state } = await session.run({
      input_ids: row(BigInt64Array.from(ids, BigInt)),
      attention_mask: row(new BigInt64Array(ids.length).fill(1n)),
      token_type_ids: row(new BigInt64Array(ids.length)),
    });
    return unitMean(last_hidden_state.data);
  };
  return {
    async embed(texts) {
      const vectors: Float32Array[] = [];
      for (const text of texts) vectors.push(await vectorOf(text));
      return vectors;
    },
    knownShare: (text) => knownShare(text.slice(0, MOST_CHARACTERS), tokenizer),
    close: () => session.release(),
  };
}

/** From `tokenizer.json`, the library would take five times as long to fill its table. */
function tokenizerIn(folder: string, Tokenizer: new (rules: object, config: object) => Tokenizer): Tokenizer {
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(join(folder, FILES.tokenizerRules), 'utf8')), {});
  const ids = tokenizer.model.tokens_to_ids;
  readFileSync(join(folder, FILES.vocabulary), 'utf8')
    .split('\n')
    .forEach((token, id) => void ids.set(token, id));
  return tokenizer;
}

/** Without this variable the runtime reports its use to its maker. It cannot see what a worker thread sets. */
function silenceRuntime(): void {
  if (isMainThread) process.env.ORT_DISABLE_TELEMETRY = '1';
  else if (process.env.ORT_DISABLE_TELEMETRY !== '1') {
    throw new ModelError('To use the model in a worker thread, start the process with ORT_DISABLE_TELEMETRY=1.');
  }
}

function unitMean(rows: Float32Array): Float32Array {
  const sum = new Float32Array(DIMENSIONS);
  for (let start = 0; start < rows.length; start += DIMENSIONS) {
    for (let n = 0; n < DIMENSIONS; n++) sum[n] = (sum[n] ?? 0) + (rows[start + n] ?? 0);
  }
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}

/** The vocabulary can spell nearly any word from single letters and pairs, which carry no meaning. */
function knownShare(text: string, tokenizer: Tokenizer): number {
  let [known, all] = [0, 0];
  for (const [word] of text.normalize('NFC').matchAll(/\p{L}+/gu)) {
    const pieces = tokenizer.tokenize(word).map((piece) => piece.replace(/^##/, ''));
    const telling = pieces.filter((piece) => /^[a-z]+$/.test(piece) && (piece.length > 2 || pieces.length === 1));
    known += Math.min(telling.join('').length, word.length);
    all += word.length;
  }
  return all === 0 ? 0 : known / all;
}
