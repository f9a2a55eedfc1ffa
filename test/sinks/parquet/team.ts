import { cpSync } from 'node:fs';
import { live, markdown, prompt, T0, terminal, usage } from '../../../fixtures/stores.js';
import { World } from '../../support/world.js';

const HOUR = 3_600_000;

/** The archive whose copy of each shared session is the fullest. As numbers, 9 would sort before 010. */
export const FULLEST = [
  ['junie:later', '9'],
  ['junie:longer', '9'],
  ['junie:moved', '010'],
  ['junie:same', '010'],
];

/** Two machines that have exported overlapping history to `folder`. The caller disposes of them. */
export async function exportTeam(folder: string): Promise<[World, World]> {
  const [first, second] = [new World(), new World()];
  const asked = prompt('p', 'Why is "ünï 🙂" slow?\n\t=1+1');
  const call = live(usage('small', 0.25, 100, 10));
  first.configure({ name: '010' });
  second.configure({ name: '9' });
  cpSync('fixtures/demo/junie', first.path('junie'), { recursive: true });
  cpSync('fixtures/demo/jetbrains', second.path('jetbrains'), { recursive: true });
  for (const world of [first, second]) {
    world.junie('same', [asked, call]);
    world.junie('calls-only', [call]);
  }
  first.junie('longer', [asked, call], T0 + HOUR);
  second.junie('longer', [asked, call, live(markdown('m', 'An index is missing.'))]);
  first.junie('later', [asked]);
  second.junie('later', [asked], T0 + HOUR);
  first.junie('moved', [prompt('o', 'In August'), asked], T0 - 48 * HOUR);
  second.junie('moved', [asked, call]);
  first.junie('commits', [
    asked,
    live(terminal('a', 'git add -A; git commit -m x', { exitCode: 0, output: '[fix/tax 1a2b3c4] Round "tax" down' })),
    live(
      terminal('b', "git commit -qm 'Add a test'; git log --oneline", { output: '5d6e7f8 Add a test\n1a2b3c4 Other' }),
    ),
  ]);
  second.write('junie/timeless/events.jsonl', `${JSON.stringify(asked)}\n`);
  for (const world of [first, second]) {
    const { export_error } = await world.run({ export: folder });
    if (export_error !== null) throw new Error(export_error);
  }
  return [first, second];
}
