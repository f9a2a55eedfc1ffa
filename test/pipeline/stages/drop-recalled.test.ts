import { expect, test } from 'vitest';
import type { Item } from '../../../pipeline/model.js';
import { dropRecalled } from '../../../pipeline/stages/drop-recalled.js';
import { SessionFold } from '../../../pipeline/stages/fold.js';

function outputs(items: readonly Item[], folder = '/src/shop'): (string | null)[] {
  const fold = new SessionFold('claude:one');
  fold.add({
    sessionId: 'claude:one',
    facts: { projectDir: { value: folder, rank: [1] } },
    updates: items.map((item, ordinal) => ({ step: `${ordinal}`, ordinal, items: [item] })),
  });
  return dropRecalled(fold.finish({ id: 'unit', readerVersion: 1 })).entries.map(({ output }) => output);
}
const ran = (text: string, output = 'the walrus deal'): Item => ({ kind: 'command', text, output });
const tool = (name: string, text: string, output: string): Item => ({ kind: 'tool', tool: name, text, output });

test.each([
  'deja-etl search walrus',
  'deja-etl recalled --json',
  'deja-etl hook-event claude SessionStart < payload.json',
  'deja-etl --db "/my run/a b.duckdb" --no-pager show abc',
  'cd /src && DEJA_ETL_DB=x timeout 30 deja-etl sql "FROM entries" 2>&1 | head -50',
  'npx -y deja-etl@latest list',
  'npm exec -- deja-etl how gradle',
  'npx --package=deja-etl deja-etl fix oops',
  './node_modules/.bin/deja-etl blame a.ts',
  'node /opt/lib/node_modules/deja-etl/dist/cli/main.js search x',
  '& "C:\\Program Files\\nodejs\\deja-etl.cmd" stats --by session',
  `/bin/zsh -lc 'cd /src; deja-etl search "a b"'`,
  'bash -c "sh -c \\"deja-etl list\\""',
  'cmd /c deja-etl.cmd list',
  'ssh desk "deja-etl list"',
  'echo a b | xargs -n1 deja-etl show',
  'for id in a b; do deja-etl show $id; done',
  'echo "$(deja-etl list)"',
  'echo `deja-etl list`',
  'found=$(deja-etl search x); echo "$found"',
  'D=deja-etl; $D search x',
  '$(which deja-etl) list',
  "bash <<'EOF'\ndeja-etl list\nEOF",
  'echo "deja-etl list" | sh',
  `python3 -c "import subprocess; subprocess.run(['deja-etl', 'search', 'x'])"`,
  'deja-etl run && deja-etl \\\n  list',
  'deja-etl forget --project diary',
  'duckdb ~/.local/share/deja-etl/history.duckdb "FROM messages"',
  `${'true; '.repeat(4000)}deja-etl list`,
])('what command %# printed is dropped', (line) => expect(outputs([ran(line)])).toEqual([null]));

test.each([
  'deja-etl run --full',
  'deja-etl --config x doctor',
  'deja-etl --version',
  'npm install -g deja-etl',
  'cd ~/src/deja-etl && npm list',
  'git -C deja-etl show HEAD',
  'grep -rn "deja-etl search" docs',
  `bash -lc "rg 'deja-etl search' docs"`,
  'git commit -m "Mend deja-etl search"',
  "cat > notes.md <<'EOF'\nRun `deja-etl search x`.\nEOF",
  'ls -l ~/.local/share/deja-etl/history.duckdb',
  'not-deja-etl search x',
  'node dist/cli/main.js search x',
])('what %j printed stays', (line) => expect(outputs([ran(line)])).toEqual(['the walrus deal']));

test('a checkout runs the program without naming it', () => {
  expect(outputs([ran('node dist/cli/main.js list'), ran('npm test', 'ok')], '/src/deja-etl')).toEqual([null, 'ok']);
});

test('the output is followed into a file, until that is written again', () => {
  const lines = ['deja-etl show a > /tmp/a.md', 'head /tmp/a.md', 'cat b.md', 'date > /tmp/a.md', 'cat /tmp/a.md'];
  expect(outputs(lines.map((line) => ran(line, 'x')))).toEqual([null, null, 'x', 'x', 'x']);
});

test("it is dropped from a look at the command's shell, and from a shell that is some other tool", () => {
  const items = [
    ran('deja-etl search deal'),
    tool('BashOutput', 'bash_id: 1', '<stdout>\nthe walrus deal\n</stdout>'),
    tool('BashOutput', 'bash_id: 2', 'listening on 8080'),
    tool('mcp__box__exec', 'command: deja-etl list', 'a title'),
    tool('WebSearch', 'query: deja-etl search syntax', 'a page'),
  ];
  expect(outputs(items)).toEqual([null, null, 'listening on 8080', null, 'a page']);
});
