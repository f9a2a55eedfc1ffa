import { execFileSync } from 'node:child_process';
import { copyFileSync, renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { POOL_ERROR } from '../support/recall-history.js';
import { BIN } from '../support/world.js';
import { AGENTS, PROGRAMS, SUMMARY } from './programs.js';
import { Shop, shopWith } from './shop.js';

const RELATED = 'checkout hangs under load again';
const UNRELATED = 'write a haiku about the autumn';
const SESSION = 'junie:pool';
const FIX = 'Pool.kt';

/** The whole of a request is too long for a failure's message. */
const told = (requests: readonly string[], text: string): boolean => requests.some((body) => body.includes(text));

function expectFixAfterError(requests: readonly string[]): void {
  const before = requests.filter((body) => !body.includes(POOL_ERROR));
  const after = requests.filter((body) => body.includes(POOL_ERROR));
  expect({ ran: after.length > 0, before: told(before, FIX), after: told(after, FIX) }).toEqual({
    ran: true,
    before: false,
    after: true,
  });
}

describe.each(AGENTS)('%s', (agent) => {
  const { shell, deja, delegate } = PROGRAMS[agent];
  // It was never run before, so only its output can lead to the fix.
  const failing = shell('sh stress.sh');

  test('is offered the MCP tool, and gets its answer', async () => {
    const steps = [deja({ mode: 'recall', q: 'hikari' })];
    const { requests } = await shopWith(agent, agent).turn({ prompt: UNRELATED, steps });
    expect(requests.slice(0, -1).some((body) => /mcp__deja|"deja[-_]deja"/.test(body))).toBe(true);
    expect(told(requests, 'no longer starves')).toBe(true);
  });

  test('gets the digest, and an earlier session only for a related prompt', async () => {
    const shop = shopWith(agent);
    const { requests } = await shop.turn({ prompt: UNRELATED });
    expect([told(requests, 'New banner'), told(requests, SESSION)]).toEqual([true, false]);
    expect(told((await shop.turn({ prompt: RELATED })).requests, SESSION)).toBe(true);
  });

  test.each([
    ['a failure', failing],
    ['a piped failure', shell('sh stress.sh 2>&1 | tail -5')],
  ])('gets the earlier fix right after %s', async (_, step) => {
    expectFixAfterError((await shopWith(agent).turn({ prompt: UNRELATED, steps: [step] })).requests);
  });

  test('tells a sub-agent the earlier fix', async () => {
    const subAgent = { task: 'see whether the script works', steps: [failing] };
    const outcome = await shopWith(agent).turn({ prompt: UNRELATED, steps: delegate(subAgent.task), subAgent });
    expectFixAfterError(outcome.subAgentRequests);
  });

  test('is told where its work stood after a compaction', async () => {
    const filling = { ...shell('echo full'), tokens: 900_000 };
    // Copilot's log lags behind a model that answers at once. And its note comes only with the tool after the compaction.
    const steps = [shell('make -f absent.mk voucher'), shell('echo one'), shell('sleep 5'), filling, shell('echo on')];
    const { requests } = await shopWith(agent).turn({ prompt: UNRELATED, steps });
    const last = requests.slice(-1);
    expect([told(last, SUMMARY), /\[deja-etl\].{0,60}compact.{0,300}absent\.mk/i.test(last.join())]).toEqual([
      true,
      true,
    ]);
  });

  test('works on in silence when Node has moved, which doctor reports', async () => {
    const shop = new Shop(agent);
    const { world } = shop;
    const node = world.path('node');
    copyFileSync(process.execPath, node);
    shop.deja('run');
    execFileSync(node, [BIN, 'install', `${agent}-auto`], { env: world.env, stdio: 'pipe' });
    renameSync(node, `${node}-moved`);
    const { requests, output } = await shop.turn({ prompt: RELATED, steps: [failing] });
    expect([told(requests, POOL_ERROR), told(requests, '[deja-etl]')]).toEqual([true, false]);
    expect(output).not.toMatch(/hook.*(?:fail|error)|denied|ENOENT/i);
    expect(shop.deja('doctor')).toContain(`Node is not at ${node}`);
  });

  test('is archived unasked, without what was recalled', async () => {
    const shop = shopWith(agent);
    // Two sessions, since one that was told of `pool` at its prompt need not be told again at the error.
    const first = await shop.turn({ prompt: RELATED, steps: [{ say: 'First answer.' }] });
    await shop.archived('First answer.');
    const second = await shop.turn({ prompt: UNRELATED, steps: [failing, { say: 'Second answer.' }] });
    await shop.archived('Second answer.');
    expect([told(first.requests, SESSION), told(second.requests, FIX)]).toEqual([true, true]);
    const rows = (select: string) => shop.world.rows(`${select} WHERE source = '${agent}'`);
    expect(await rows('SELECT trim(output, chr(10)), exit_code FROM commands')).toEqual([[POOL_ERROR, 1]]);
    const entries = (await rows('SELECT CAST(entry AS VARCHAR) FROM entries entry')).join('\n');
    expect(entries).toContain(RELATED);
    for (const recalled of ['[deja-etl]', SESSION, FIX]) expect(entries).not.toContain(recalled);
  });

  test('is not recalled to itself when resumed, as it is to another session', async () => {
    const shop = shopWith(agent);
    const answer = 'Rounded each voucher before the subtotal.';
    await shop.turn({ prompt: 'voucher rounding skews the invoice subtotal', steps: [{ say: answer }] });
    const id = await shop.archived(answer);
    const prompt = 'voucher rounding skews the invoice subtotal again';
    // A note cuts an id short.
    const cited = id.slice(0, agent.length + 7);
    const resumed = await shop.turn({ prompt, resume: id.slice(agent.length + 1) });
    expect([told(resumed.requests, answer), told(resumed.requests, cited)]).toEqual([true, false]);
    expect(told((await shop.turn({ prompt })).requests, cited)).toBe(true);
  });
});

test("claude gets the tool's description in its first request", async () => {
  const { requests } = await shopWith('claude', 'claude').turn({ prompt: UNRELATED });
  const { tools } = JSON.parse(requests[0]);
  expect(tools.find(({ name }) => name === 'mcp__deja__deja').description).toMatch(/sessions/);
});
