import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { tamper } from '../../support/archive-probes.js';
import { newWorld } from '../../support/world.js';

const CAUSE = 'tax.c:1:19: error: no rate';
const JUDGED = [
  ['failed', 0, CAUSE],
  ['unknown', null, null],
];
const OUTCOMES = 'SELECT outcome, exit_code::INT, error FROM commands ORDER BY seq';

/** An archive as a release without verdicts left it, whose logs are gone. */
async function unjudged() {
  const world = await loaded();
  world.remove('junie/sessions');
  await tamper(
    world,
    `UPDATE _etl.steps SET verdict = NULL, error = NULL, status = replace(status, 'refused', 'failed')`,
  );
  await tamper(world, "DELETE FROM _etl.meta WHERE key = 'outcomes_version'");
  return world;
}

async function loaded() {
  const world = newWorld();
  world.junie('a', [
    s.prompt('p', 'build it'),
    s.live(s.terminal('t', 'make | tail', { exitCode: 0, output: `${CAUSE}\nmake: *** [all] Error 1` })),
    s.live(s.terminal('u', 'make ship', { status: 'FAILED', output: 'Human rejected execution of the given action' })),
  ]);
  await world.run();
  return world;
}

test('a failure that a pipe hid reads as one', async () => {
  const world = await loaded();
  expect(await world.rows(OUTCOMES)).toEqual(JUDGED);
  const show = async (...flags: string[]) => (await world.call(['show', 'junie:a', ...flags])).stdout;
  for (const format of ['text', 'markdown', 'html', 'brief'])
    expect(await show('--format', format)).toContain('failed by its output, though the line exits 0');
  expect(await show('--format', 'brief')).toContain(CAUSE);
  expect(JSON.parse(await show('--json')).entries.slice(0, 2)).toMatchObject([
    { outcome: null, error: null },
    { outcome: 'failed', error: CAUSE, by_person: false, git_branch: null },
  ]);
});

test("the person's command, a session of prompts and output that the agent cut are marked", async () => {
  const world = await loaded();
  await tamper(world, 'UPDATE _etl.steps SET by_person = true, truncated = true WHERE seq = 1');
  await tamper(world, 'UPDATE _etl.sessions SET prompts_only = true');
  const { stdout } = await world.call(['show', 'junie:a']);
  expect(stdout).toContain('(you ran this · part was cut)');
  expect(stdout).toContain('Only the prompts are known');
  expect((await world.call(['list'])).stdout).toContain('(prompts only)');
});

test('a plan that opens a session is what was asked', async () => {
  const world = await loaded();
  await tamper(world, "UPDATE _etl.steps SET generated = true WHERE kind = 'prompt'");
  expect((await world.call(['show', 'junie:a', '--format', 'brief'])).stdout).toContain('## Asked\n\n> build it');
});

test('a reader and the next run judge what an earlier release stored', async () => {
  const world = await unjudged();
  const { stdout } = await world.call(['stats', '--json']);
  expect(JSON.parse(stdout).total).toMatchObject({ commands: 1, failed_commands: 1 });
  await world.run();
  expect(await world.rows(OUTCOMES)).toEqual(JUDGED);
});

test('an import judges it too', async () => {
  const [old, world] = [await unjudged(), newWorld()];
  expect((await world.call(['import', old.db])).status).toBe(0);
  expect(await world.rows(OUTCOMES)).toEqual(JUDGED);
});
