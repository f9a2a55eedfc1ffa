// Whether the model and its runtime are installed. Every search and run asks, so this file loads neither.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Vectors compare only if this is the same. It changes with whatever changes a text's vector. */
export const MODEL_ID = 'all-MiniLM-L6-v2@751bff37/1';
export const DIMENSIONS = 384;

/** A copy that was installed for another model, runtime or kind of machine has another edition. */
export const EDITION = `${MODEL_ID} onnxruntime-1.31.1 ${process.platform}-${process.arch}`;

export const FILES = { list: 'installed.json', model: 'model.onnx', tokenizer: 'tokenizer.json' } as const;

/** What `FILES.list` holds. */
export interface Installed {
  readonly edition: string;
  readonly files: readonly { readonly path: string; readonly bytes: number; readonly sha256: string }[];
}

/** `advice` is a sentence that says what to do. */
export type ModelState = { readonly state: 'on' } | { readonly state: 'absent' | 'damaged'; readonly advice: string };

/** All our files are in this one folder, since the models' folder may also hold the person's. */
export const ownFolder = (modelsDir: string): string => join(modelsDir, 'deja-etl-meaning');

export function damageAdvice(modelsDir: string, cause: string): string {
  return `The model for search by meaning in ${modelsDir} cannot be used (${cause}): run \`deja-etl install meaning\` to mend it.`;
}

/** It compares sizes, and never throws. With `hashOf` it also compares content, which takes a tenth of a second. */
export function modelState(modelsDir: string, hashOf?: (path: string) => string): ModelState {
  const folder = ownFolder(modelsDir);
  if (!existsSync(folder)) {
    return { state: 'absent', advice: 'Run `deja-etl install meaning` to find sessions by meaning too.' };
  }
  const cause = flawOf(folder, hashOf);
  return cause === undefined ? { state: 'on' } : { state: 'damaged', advice: damageAdvice(modelsDir, cause) };
}

function flawOf(folder: string, hashOf?: (path: string) => string): string | undefined {
  let reading: string = FILES.list;
  try {
    const { edition, files }: Installed = JSON.parse(readFileSync(join(folder, reading), 'utf8'));
    if (edition !== EDITION) return 'it is for another release or another kind of machine';
    for (const { path, bytes, sha256 } of files) {
      reading = path;
      const file = join(folder, path);
      if (statSync(file).size !== bytes || (hashOf && hashOf(file) !== sha256)) return `${path} is damaged`;
    }
    return undefined;
  } catch {
    return `${reading} is missing or unreadable`;
  }
}
