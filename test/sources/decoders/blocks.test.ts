import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { junie } from '../../../sources/junie/source.js';
import { jetbrains } from '../../../sources/registry.js';
import type { Row } from '../../support/memory-archive.js';
import { loadStates } from '../../support/scratch-store.js';

const block = (name: string, fields: s.Fields): s.LogEvent => ({ kind: `${name}UpdatedEvent`, stepId: 'a', ...fields });
const HOOK = '<additional_context>recalled</additional_context>\n';

const CASES: [string, s.LogEvent, Partial<Row>[]][] = [
  ['a thought', block('AgentThoughtBlock', { text: 'Hm.' }), [{ kind: 'thought', text: 'Hm.' }]],
  [
    'a command',
    s.terminal('a', 'ls', { status: 'REJECTED', output: 'all', presentableOutput: 'a…', details: 'Listed.' }),
    [{ kind: 'command', text: 'ls', output: 'all', summary: 'Listed.', status: 'refused', exitCode: null }],
  ],
  ['a number written as text', s.terminal('a', 'x', { exitCode: '127' }), [{ exitCode: 127 }]],
  ['an unsigned Windows exit code', s.terminal('a', 'x', { exitCode: 0xc0000005 }), [{ exitCode: -1073741819 }]],
  [
    'fields of the wrong type',
    s.terminal('a', 'ls', { status: 7, exitCode: '', output: {} }),
    [{ text: 'ls', status: null, exitCode: null, output: null }],
  ],
  [
    'viewed and missing files',
    block('ViewFilesBlock', { files: [{ path: 'a', lineFrom: 3, lineTo: 9 }], missingFiles: ['b'] }),
    [
      { kind: 'file_view', path: 'a', summary: 'lines 3-9' },
      { kind: 'file_view', path: 'b', status: 'failed' },
    ],
  ],
  ['a view of no file', block('ViewFilesBlock', { details: 'Not found' }), [{ kind: 'tool', text: 'Not found' }]],
  [
    'edits',
    s.changed(
      'a',
      s.change('new', null, 'x\n'),
      s.change('old', 'x\ny\n', null),
      { ...s.change('to', 'x\n', 'x\n'), beforeRelativePath: 'from' },
      { afterPath: 'logo.png', afterContent: { kind: 'BinaryFileContent' } },
    ),
    [
      { path: 'new', tool: 'create', diff: '@@ -0,0 +1,1 @@\n+x\n', linesAdded: 1, linesRemoved: 0 },
      { path: 'old', tool: 'delete', linesAdded: 0, linesRemoved: 2 },
      { path: 'to', tool: 'rename', summary: 'renamed from from', diff: '' },
      { path: 'logo.png', diff: null, linesAdded: null },
    ],
  ],
  [
    'a cancelled result',
    s.result('a', '<!-- ANSWER -->\nStopped.', { cancelled: true, title: 'Stop' }),
    [{ kind: 'result', text: 'Stopped.', summary: 'Stop', status: 'cancelled' }],
  ],
  [
    'a tool, with hook context before each part of its result',
    block('ToolBlock', { toolType: 'Search', text: 'Find', args: { q: 1 }, details: `${HOOK}2`, output: `${HOOK}a` }),
    [{ kind: 'tool', tool: 'Search', text: 'Find\n{"q":1}\n2', output: 'a' }],
  ],
  [
    'an MCP call',
    block('McpBlock', { toolName: 'idea/build', input: '{}', details: 'Built.' }),
    [{ kind: 'tool', tool: 'idea/build', text: '{}', output: 'Built.' }],
  ],
  [
    'a call of our own MCP tool',
    block('McpBlock', { toolName: 'deja/deja', arguments: { q: 'pool' }, details: 'Old work' }),
    [{ text: '{"q":"pool"}', output: null }],
  ],
  [
    'our own tool as a plain tool block',
    block('ToolBlock', { title: 'mcp__deja__deja', output: 'Old work', details: 'Old work' }),
    [{ tool: 'mcp__deja__deja', text: 'mcp__deja__deja', output: null }],
  ],
  [
    'a proposed plan',
    { kind: 'SuggestPlanEvent', sections: [{ name: 'Goal', content: 'Ship' }], deliveryPlan: [{ name: 'Build' }] },
    [{ kind: 'plan', text: '## Goal\nShip\n\n- Build' }],
  ],
  [
    'a compaction',
    block('ContextCompactionBlock', { trigger: 'auto', preTokens: 900 }),
    [{ kind: 'compaction', summary: 'auto, at 900 tokens' }],
  ],
  ['a test run', block('TestRunBlock', { name: 'all', result: '1 failed' }), [{ tool: 'test', output: '1 failed' }]],
  ['a blank answer', s.markdown('a', ' \n'), []],
];

test.each(CASES)('%s reads the same from both stores', async (_, event, rows) => {
  const fromJunie = await loadStates(junie, { 'one/events.jsonl': s.junieLog([s.live(event)]) });
  const fromIde = await loadStates(jetbrains, { 'Ide/aia-task-history/c.events': s.taskLog([s.taskBlock(1, event)]) });
  expect(fromJunie.rows).toMatchObject(rows);
  expect(fromIde.rows).toMatchObject(rows);
});
