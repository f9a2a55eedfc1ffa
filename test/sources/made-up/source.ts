import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ReadReport } from '../../../pipeline/read-report.js';
import { fileState, listFolder } from '../../../sources/io/files.js';
import type { Source } from '../../../sources/source.js';

/** An agent that keeps a text file for each session, with a prompt on each line. */
export const parrot: Source = {
  name: 'parrot',
  label: 'Parrot',
  readerVersion: 1,
  rootIs: "Parrot's perch",
  unitIs: 'note',
  defaultRoots: ({ home }) => [join(home, '.parrot')],
  variables: [],
  agentIds: [],
  records: { usage: false, cost: false, times: false },
  notes: () => ['Parrot forgets quickly.'],
  resume: ({ nativeId }) => ({ words: ['parrot', 'again', nativeId], variables: { PARROT_MOOD: 'very loud' } }),
  discover: async (roots) =>
    roots.flatMap((root) =>
      listFolder(root, new ReadReport()).map(({ name, path }) => ({
        root,
        ...fileState(path),
        *read() {
          const lines = readFileSync(path, 'utf8').split('\n');
          yield {
            sessionId: `parrot:${name}`,
            updates: lines.map((text, n) => ({ step: `${n}`, ordinal: n, items: [{ kind: 'prompt' as const, text }] })),
          };
        },
      })),
    ),
};
