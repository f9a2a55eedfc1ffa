import * as c from '../../../fixtures/cline-store.js';
import type { StoreFixture } from '../../support/store-fixture.js';

export const STORES: StoreFixture[] = [
  {
    name: 'a session',
    format: 'json',
    file: `sessions/${c.ID}/${c.ID}.messages.json`,
    render: (words, note) =>
      c.session(
        words.flatMap((word) => [
          c.asked(`ask ${word}`),
          c.assistant({ type: 'thinking', thinking: note }),
          ...c.called('run_commands', { commands: [`make ${note}`] }, [c.ok(note)]),
          ...c.called('editor', { path: `/src/${note}`, old_text: 'a', new_text: note }, JSON.stringify(c.ok(note))),
          ...c.called('depot__stock', { note }, note),
          c.answered(`answer ${word}`, { metrics: { inputTokens: 9, outputTokens: 1 } }),
        ]),
        { title: note, git: { branch: note } },
      ),
  },
  {
    name: 'a task',
    format: 'json',
    file: `tasks/${c.TASK}/ui_messages.json`,
    render: (words, note) => ({
      'state/taskHistory.json': JSON.stringify([{ id: c.TASK, task: note, cwdOnTaskInitialization: `/src/${note}` }]),
      ...c.task(
        words.flatMap((word, n) => [
          c.say(n === 0 ? 'task' : 'user_feedback', `ask ${word}`),
          c.say('reasoning', note),
          c.ask('command', `make ${note}`),
          c.say('command_output', note),
          c.say('tool', { tool: 'newFileCreated', path: note, content: note }),
          c.say('api_req_started', { tokensIn: 9, tokensOut: 1, request: note }),
          c.say('text', `answer ${word}`),
        ]),
      ),
    }),
  },
];
