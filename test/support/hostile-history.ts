import { change, changed, indexRow, jsonl, live, prompt, T0, terminal, usage } from '../../fixtures/stores.js';
import type { World } from './world.js';

/** Each would add an element, an attribute or a request to a page that took it for markup. */
export const MARKUP = [
  '<img src=x onerror=alert(1)>',
  '</title></svg><script>alert(2)</script>',
  '" onmouseover="alert(3)" \'',
  '</style><iframe src=x><!-- &lt;b&gt; ]]>',
] as const;

const AWKWARD = [`\u001b[31m\u202egnp.exe ${'W'.repeat(5000)}`, `שלום ${'履歴'.repeat(60)} 🧪`] as const;

/** A session for each text, which is its title, project, model, failing command and edited file. */
export function writeHostileHistory(world: World): void {
  const texts = [...MARKUP, ...AWKWARD];
  for (const [n, text] of texts.entries()) {
    const blocks = [
      terminal('run', text, { status: 'FAILED', exitCode: 1 }),
      changed('edit', change(text.replaceAll('/', ''), null, 'new\n')),
      usage(text, n + 1, 10, 10),
    ];
    world.junie(`session-${n}`, [prompt('p', text), ...blocks.map((block) => live(block))], T0 + n * 86_400_000);
  }
  const index = texts.map((text, n) => indexRow(`session-${n}`, `/work/${text.replaceAll('/', '')}`, text));
  world.write('junie/index.jsonl', jsonl(index));
}
