import { describe, expect, test } from 'vitest';
import { homeHider } from '../../display/hidden-home.js';
import { change, changed } from '../../fixtures/stores.js';
import { edited, ran, said, useHistory } from '../support/history.js';

const r = String.raw;

/** For each project folder: texts, and what they become. A text alone stays as it is. */
const CASES: [string | null, [string, string?][]][] = [
  [
    '/home/ann/shop',
    [
      ['cd /home/ann && ls /home/ann/src, /home/ann.', 'cd ~ && ls ~/src, ~.'],
      ['/srv/me/notes', '~/notes'],
      [
        'PATH=/bin:/home/ann/bin cc -I/home/ann/inc </home/ann/in @/home/ann/x',
        'PATH=/bin:~/bin cc -I~/inc <~/in @~/x',
      ],
      [r`"a\n/home/ann/x" "\/home\/ann\/x"`, r`"a\n~/x" "~\/x"`],
      ['file:///home/ann/x ?dir=%2Fhome%2fann%2Fx', 'file://~/x ?dir=~%2Fx'],
      ['--- a/home/ann/x\n+/home/ann\n-/home/ann', '--- a/~/x\n+~\n-~'],
      ['/home/ann/.claude/projects/-home-ann-shop/a', '~/.claude/projects/~-shop/a'],
      ['/home/anna /home/ann.old /home/ann-2 /home/bob -home-anna my-home-ann'],
    ],
  ],
  [
    r`C:\Users\Zoë van.Dam\shop`,
    [
      [r`C:\Users\Zoë van.Dam\x c:/users/zoë van.dam/x \\?\C:\Users\Zoë van.Dam`, r`~\x ~/x ~`],
      [r`"a\nC:\\Users\\Zo\u00eb van.Dam\\x" C:\\\\Users\\\\Zoë van.Dam`, r`"a\n~\\x" ~`],
      ['file:///c%3A/Users/Zo%C3%AB%20van.Dam/x file:///C:/Users/Zoë van.Dam', 'file://~/x file://~'],
      [r`/c/Users/Zoë\ van.Dam/x /mnt/c/Users/Zoë van.Dam/x C:\Users\ZOVAND~1\x`, r`~/x ~/x ~\x`],
      [r`projects\C--Users-Zo--van-Dam-shop`, r`projects\~-shop`],
    ],
  ],
  [
    '/root/shop',
    [['ls /root /root/x projects/-root-shop', 'ls ~ ~/x projects/~-shop'], ['</root> src/root/x /rooted --root-dir']],
  ],
  [
    '/Users/ann/shop',
    [['/users/ann/x Users/ann/x tmp/Users-ann-shop', '~/x ~/x tmp/~-shop'], ['https://example.com/users/ann/repos']],
  ],
  ['/var/home/ann/shop', [['/var/home/ann/x /home/ann/x', '~/x ~/x']]],
  ['/nfs/users/a_b/shop', [[r`/nfs/users/a_b/x /nfs/users/a\_b/x`, '~/x ~/x']]],
  ['/srv/me/shop', [['/srv/me/x /home/bob', '~/x /home/bob']]],
  ['/workspace', [['/home/bob/x /Users/b.o-b/x', '~/x ~/x']]],
  [
    null,
    [
      [r`C:\Users\Bob Ray\x and C:\Users\bob and src\x /-home-bob-shop`, r`~\x and ~ and src\x /~-shop`],
      ['GET /users/1 src/home/page.ts @/home/page /Users/Shared/x https://example.com/home/x'],
    ],
  ],
];

test.each(CASES)('the home of a session in %s', (project, texts) => {
  const hide = homeHider(project, '/srv/me');
  expect(hide(texts.map(([text]) => text))).toEqual(texts.map(([text, hidden = text]) => hidden));
});

test.each(['/', ''])('a home of "%s" hides nothing', (home) => {
  expect(homeHider('/home/ann', home)({ text: '/etc/hosts a-b', n: 1, none: null })).toEqual({
    text: '/etc/hosts a-b',
    n: 1,
    none: null,
  });
});

describe('a session of another machine', () => {
  const { world } = useHistory({
    'work@/home/ann_lee/shop': [
      'Look at /home/ann_lee/notes.txt',
      ran('make -C /home/ann_lee/lib', 2, 'Error: no /home/ann_lee/lib/Makefile'),
      (id) => changed(id, change('paths.txt', 'old\n', '/home/ann_lee/data\n')),
      edited('/home/ann_lee/.bashrc'),
      said('See [this](file:///home/ann_lee/shop/paths.txt)'),
    ],
  });
  const show = async (format: string) => (await world.call(['show', 'work', '--format', format])).stdout;

  test.each(['html', 'markdown', 'brief'])('has no home folder as %s', async (format) => {
    const shared = await show(format);
    expect(shared).not.toMatch(/ann\\?_lee/);
    expect(shared).toContain('· ~/shop');
    expect(shared).toContain('~/lib/Makefile');
  });

  test('has none in the report', async () => {
    await world.call(['report', '--out', 'report.html', '--project', '/home/ann_lee/shop']);
    expect(world.read('report.html')).not.toContain('ann_lee');
    expect(world.read('report.html')).toContain('make -C ~/lib');
  });

  test.each(['patch', 'json', 'text'])('stays exact as %s', async (format) => {
    expect(await show(format)).toContain('+/home/ann_lee/data');
  });
});
