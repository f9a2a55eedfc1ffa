import { spawnSync } from 'node:child_process';
import { quote } from 'shlex';
import { describe, expect, test } from 'vitest';
import { edited, said, useHistory } from '../../support/history.js';
import { BIN } from '../../support/world.js';

const WIDE = `\tprintln("${'wide '.repeat(40)}")`;

const { world } = useHistory({
  long: ['count', ...Array.from({ length: 900 }, (_, n) => said(`step ${n} ${'word '.repeat(60)}`))],
  short: ['write it', said(`\`\`\`\n${WIDE}\n\u001b]0;title\u0007\n\`\`\``), edited('a')],
});

/** Runs the command in a pseudo-terminal, through util-linux's `script`. */
function inTerminal(args, PAGER) {
  const line = `stty rows 24 cols 80; ${[process.execPath, BIN, ...args].map(quote).join(' ')}`;
  const options = { env: { ...world.env, TERM: 'xterm', PAGER }, encoding: 'utf8' } as const;
  const { status, stdout } = spawnSync('script', ['-qec', line, '/dev/null'], options);
  return { status, screen: stdout.replaceAll('\r\n', '\n') };
}

describe.runIf(process.platform === 'linux')('in a terminal', () => {
  const marking = 'echo "LESS=$LESS"; sed s/^/paged:/';
  const some = ['show', 'long', '--limit', '30'];

  test('long output goes through the pager in colour, and diagnostics follow it', () => {
    const { screen } = inTerminal(some, marking);
    expect(screen).toMatch(/^LESS=FRX\npaged:.\[1m.*paged: +step 28 .*\n\nThere is more: add --from 30\.\n$/s);
  });

  test('short output does not, and its code is not wrapped', () => {
    const { screen } = inTerminal(['show', 'short'], marking);
    expect(screen).toContain(`\n    ${WIDE}\n`);
    expect(screen).not.toContain('paged:');
  });

  test('code is made safe', () => {
    expect(inTerminal(['show', 'short', '--format', 'code'], marking).screen).toBe(`${WIDE}\n␛]0;title␇\n`);
  });

  test.each([
    ['', []],
    ['no-such-pager --flag', []],
    [marking, ['--no-pager']],
  ])('PAGER=%j %j prints it all directly', (pager, flags) => {
    const { status, screen } = inTerminal([...some, ...flags], pager);
    expect([status, screen.match(/^ +step \d+/gm)?.length]).toEqual([0, 29]);
    expect(screen).not.toMatch(/paged:|no-such/);
  });

  test('quitting early is no error', () => {
    expect(inTerminal(['show', 'long'], 'head -2')).toEqual({
      status: 0,
      screen: expect.stringMatching(/^.*\n.*junie:long.*\n$/),
    });
  });
});
