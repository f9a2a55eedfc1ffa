import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { pluginText } from '../../../sources/opencode/plugin.js';
import { newWorld } from '../../support/world.js';

const ECHO = "const { event, root_id } = JSON.parse(require('fs').readFileSync(0)); console.log(event, root_id)";
const CALL = { tool: 'bash', sessionID: 'child', callID: 'c', args: { command: 'make' } };

/** What the model reads of a sub-agent's prompt and command, and what is stored of the command. */
async function session(argv: string[]) {
  const world = newWorld();
  world.write('plugin.mjs', pluginText(argv));
  const hooks = await (await import(pathToFileURL(world.path('plugin.mjs')).href)).DejaEtl({ directory: world.dir });
  for (const handler of Object.values<() => Promise<void>>(hooks)) await handler();

  await hooks.event({ event: { type: 'session.created', properties: { info: { id: 'child', parentID: 'root' } } } });
  const parts = [{ type: 'text', text: 'x'.repeat(200_000) }];
  await hooks['chat.message'](CALL, { message: { id: 'm' }, parts });
  const result = { output: 'failed', metadata: { exit: 2 } };
  await hooks['tool.execute.before'](CALL, { args: CALL.args });
  await hooks['tool.execute.after'](CALL, result);
  const stored = { type: 'tool', ...CALL, state: { status: 'completed', output: result.output } };
  const messages = [{ parts: [stored] }];
  await hooks['experimental.chat.messages.transform']({}, { messages });
  await hooks.dispose();
  return { added: parts.slice(1), read: messages[0].parts[0].state.output, stored: stored.state.output };
}

test("notes reach the request, and not the tool's stored output", async () => {
  expect(await session([process.execPath, '-e', ECHO])).toMatchObject({
    added: [{ sessionID: 'child', messageID: 'm', synthetic: true, text: 'prompt root' }],
    read: 'failed\n\nbefore root\n\nafter root',
    stored: 'failed',
  });
});

test.each([
  ['is gone', ['/no/such/node']],
  ['fails without reading', [process.execPath, '-e', 'console.log("noise"); process.exit(1)']],
])('nothing throws or is added when the command %s', async (_, argv) => {
  expect(await session(argv)).toEqual({ added: [], read: 'failed', stored: 'failed' });
});
