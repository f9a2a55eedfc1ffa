// Whether the model and its runtime are installed. Every search and run asks, so this file loads neither.
import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Vectors compare only if this is the same. It changes with whatever changes a text's vector. */
export const MODEL_ID = 'all-MiniLM-L6-v2@751bff37/1';
export const DIMENSIONS = 384;

/** A copy that was installed for another model, runtime or kind of machine has another edition. */
export const EDITION = `${MODEL_ID} onnxruntime-1.31.1 ${process.platform}-${process.arch}`;

/** The model's two files as they were published, and what `install meaning` makes of them so that they load sooner. */
export const FILES = {
  model: 'model.onnx',
  tokenizer: 'tokenizer.json',
  preparedModel: 'model.ort',
  tokenizerRules: 'tokenizer-rules.json',
  vocabulary: 'vocabulary.txt',
} as const;

export const LIST_FILE = 'installed.json';

/** What `LIST_FILE` holds. */
export interface Installed {
  readonly edition: string;
  readonly files: readonly { readonly path: string; readonly bytes: number; readonly sha256: string }[];
}

/** `advice` is a sentence that says what to do. */
export type ModelState =
  | { readonly state: 'on' }
  | { readonly state: 'absent'; readonly advice: string }
  | { readonly state: 'damaged'; readonly cause: string; readonly advice: string };

/** All our files are in this one folder, since the models' folder may also hold the person's. */
export const ownFolder = (modelsDir: string): string => join(modelsDir, 'deja-etl-meaning');

export function damageAdvice(modelsDir: string, cause: string): string {
  return `The model for search by meaning in ${modelsDir} cannot be used (${cause}): run \`deja-etl install meaning\` to mend it.`;
}

/** It compares sizes, and never throws. `verify` compares hashes too, which takes a tenth of a second. */
export function modelState(modelsDir: string, { verify = false } = {}): ModelState {
  const folder = ownFolder(modelsDir);
  if (!existsSync(folder)) {
    return { state: 'absent', advice: 'Run `deja-etl install meaning` to find sessions by meaning too.' };
  }
  const cause = flawOf(folder, verify);
  if (cause === undefined) return { state: 'on' };
  return { state: 'damaged', cause, advice: damageAdvice(modelsDir, cause) };
}

/** `isChecked` picks the files to look at, by their paths in the folder. */
export function flawOf(folder: string, verify: boolean, isChecked = (_: string) => true): string | undefined {
  let reading = LIST_FILE;
  try {
    const { edition, files }: Installed = JSON.parse(readFileSync(join(folder, reading), 'utf8'));
    if (edition !== EDITION) return 'it is for another release or another kind of machine';
    if (!Object.values(FILES).every((name) => files.some(({ path }) => path === name))) return `${reading} is damaged`;
    for (const { path, bytes, sha256 } of files.filter(({ path }) => isChecked(path))) {
      reading = path;
      const file = join(folder, path);
      if (statSync(file).size !== bytes || (verify && hashOfFile(file) !== sha256)) return `${path} is damaged`;
    }
    return undefined;
  } catch {
    return `${reading} is missing or unreadable`;
  }
}

export function hashOfFile(path: string, algorithm = 'sha256', encoding: 'hex' | 'base64' = 'hex'): string {
  const [hash, buffer, file] = [createHash(algorithm), Buffer.allocUnsafe(2 ** 18), openSync(path, 'r')];
  try {
    for (let read = readSync(file, buffer); read > 0; read = readSync(file, buffer)) {
      hash.update(buffer.subarray(0, read));
    }
    return hash.digest(encoding);
  } finally {
    closeSync(file);
  }
}
