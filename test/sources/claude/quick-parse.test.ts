import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { ReadReport } from '../../../pipeline/read-report.js';
import { quickParser } from '../../../sources/claude/quick-parse.js';
import { quickRelayParser } from '../../../sources/claude/quick-relays.js';
import { readSession } from '../../../sources/claude/read-session.js';
import { claude } from '../../../sources/claude/source.js';
import { fileState } from '../../../sources/io/files.js';
import { recordOn } from '../../../sources/io/json-record.js';
import { splitLines } from '../../../sources/io/lines.js';
import { ScratchStore } from '../../support/scratch-store.js';

const PADDING = 'x'.repeat(1100);
const BAIT = [
  '"type":"progress",',
  '"originalFile":"',
  '"content":"',
  '"agentId":"',
  ',"prompt":"',
  ',"normalizedMessages":[',
  '"}]}',
  '{"parentUuid":',
  '\\',
  '"',
  '\n\t',
  'é🙂',
];
const words = fc.array(fc.constantFrom(...BAIT, PADDING), { maxLength: 5 }).map((parts) => parts.join(''));

const edit = (id: string, text: string, indent: string): c.Line[] => [
  c.call(id, 'Edit', { file_path: '/a', old_string: 'a', new_string: 'b' }),
  c.result(id, 'ok', {
    originalFile: `${indent}a\n${text}${PADDING}`,
    structuredPatch: [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ['-  a', '+  b'] }],
  }),
];

const STEPS: ((id: string, text: string) => c.Line[])[] = [
  (id, text) => [c.user(id, text)],
  (id, text) => [c.answer(id, text)],
  (id, text) => [c.progress(id, text + PADDING)],
  (_, text) => [{ type: 'api-request-blob', message: text + PADDING }],
  (id, text) => c.bash(id, text, text),
  (id, text) => c.relayed('a1', 'task', c.bash(id, text + PADDING, text + PADDING)),
  (id, text) => c.relayed('a1', text, c.read(id, `/${text}`, text + PADDING)),
  (id, text) => c.relayed('a2', text, [c.call(id, 'Read', { file_path: '/a' }), c.error(id, text + PADDING)]),
  (id, text) => c.relayed('a2', text, [c.call(id, 'mcp__a__b', { a: 1, normalizedMessages: [text], prompt: text })]),
  (id, text) =>
    c.relayed('a3', text, c.read(id, '/a', text)).map(({ data: { message, ...rest }, ...line }) => ({
      ...line,
      data: { message, normalizedMessages: [message], ...rest },
    })),
  (id, text) =>
    c
      .relayed('a4', text, [c.call(id, 'mcp__a__b', { a: 1, prompt: text, agentId: 'a4' })])
      .map(({ data: { agentId, prompt, message }, ...line }) => ({ ...line, data: { agentId, prompt, message } })),
  (id, text) => c.read(id, `/${text}`, text + PADDING),
  (id, text) => [c.call(id, 'Read', { file_path: '/a' }), c.result(id, text + PADDING)],
  (id, text) => [c.call(id, 'Read', { file_path: '/a' }), c.error(id, text + PADDING)],
  (id, text) => [c.call(id, 'Read', {}), c.result(id, text + PADDING)],
  (id, text) => [c.call(id, 'mcp__a__b', { type: 'progress', originalFile: text }), ...c.read(id, '/a', text).slice(1)],
  (id, text) => edit(id, text, '  '),
  (id, text) => edit(id, text, '\t'),
];

test('the quick parser gives the same steps and facts as a full parse, also where lines are cut or glued', () => {
  const store = new ScratchStore(claude);
  const steps = fc.array(fc.tuple(fc.constantFrom(...STEPS), words), { maxLength: 8 });
  const crash = fc.option(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom('', '\n')));
  fc.assert(
    fc.property(steps, crash, (picked, crash) => {
      const lines = c
        .log(
          'one',
          picked.flatMap(([step, text], n) => step(`s${n}`, text)),
        )
        .split(/(?<=\n)/);
      if (crash) {
        const [which, length, ending] = crash;
        const line = lines[which % lines.length] ?? '';
        lines[which % lines.length] = line.slice(0, length % (line.length + 1)) + ending;
      }
      store.write({ 'one.jsonl': lines.join('') });
      const files = {
        id: 'one',
        log: fileState(store.path('one.jsonl')),
        setAside: [],
        subagents: [],
        sideCalls: null,
        savedOutputs: new Map(),
      };
      const read = (...parsers) => [...readSession(files, new ReadReport(), ...parsers)];
      const whole = () => recordOn;
      expect(read()).toEqual(read(whole, whole));
    }),
    { numRuns: Number(process.env.PROPERTY_RUNS ?? 400) },
  );
});

test('it does pass over noise and whole files', () => {
  const parse = (tool: string, line?: c.Line) => {
    const [[first] = []] = splitLines([Buffer.from(c.log('one', [line ?? {}]))]);
    return first && quickParser(() => tool)(first, 'log', new ReadReport());
  };
  expect(parse('', c.progress('a', PADDING))).toBeNull();
  expect(parse('Read', c.read('a', '/a', PADDING)[1])).toMatchObject({
    message: { content: [{ content: '' }] },
    toolUseResult: { file: { content: '' } },
  });
  const details = parse('Edit', edit('a', 'é', '')[1])?.toolUseResult;
  expect(Object.getOwnPropertyDescriptor(details, 'originalFile')?.get?.()).toBe(`a\né${PADDING}`);
});

test('it passes over what each relayed line repeats, and over a file that a sub-agent read', () => {
  const [, result] = c.relayed('a1', 'the task', c.read('a', '/a', PADDING)).slice(-2);
  const [[line]] = splitLines([Buffer.from(c.log('one', [result]))]);
  const { data } = quickRelayParser(() => 'Read')(line, 'log', new ReadReport());
  expect(data).toMatchObject({ agentId: 'a1', message: { message: { content: [{ content: '' }] } } });
  expect(data).not.toHaveProperty('prompt');
});
