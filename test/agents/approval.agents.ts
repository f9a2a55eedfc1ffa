import { expect, test } from 'vitest';
import { approveCodexHooks } from '../support/codex-approval.js';
import { type Shop, shopWith } from './shop.js';

async function sentWithoutBypass(shop: Shop): Promise<string> {
  return (await shop.turn({ prompt: 'write a haiku', flags: [] })).requests.join();
}

test('codex runs our hooks exactly when doctor says that they are approved', async () => {
  const shop = shopWith('codex');
  const state = async () => ({
    runs: (await sentWithoutBypass(shop)).includes('[deja-etl]'),
    doctor: /not approved yet|changed after/.exec(shop.deja('doctor'))?.[0],
  });
  expect(await state()).toEqual({ runs: false, doctor: 'not approved yet' });
  approveCodexHooks(shop.world.path('home/.codex'));
  expect(await state()).toEqual({ runs: true, doctor: undefined });
  shop.world.write('other.jsonc', '{}');
  shop.deja('install', 'codex', '--config', shop.world.path('other.jsonc'));
  expect(await state()).toEqual({ runs: false, doctor: 'changed after' });
});

test("codex still runs the person's hook that followed ours, after uninstall", async () => {
  const shop = shopWith('codex');
  const settings = JSON.parse(shop.world.read('home/.codex/hooks.json'));
  settings.hooks.UserPromptSubmit.push({ hooks: [{ type: 'command', command: 'echo a note of my own' }] });
  shop.world.write('home/.codex/hooks.json', JSON.stringify(settings));
  approveCodexHooks(shop.world.path('home/.codex'));
  shop.deja('uninstall', 'codex');
  const sent = await sentWithoutBypass(shop);
  expect([sent.includes('a note of my own'), sent.includes('[deja-etl]')]).toEqual([true, false]);
});
