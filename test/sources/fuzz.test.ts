import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as s from '../../fixtures/stores.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { splitLines } from '../../sources/io/lines.js';
import { TaskDecoder } from '../../sources/jetbrains/task-events.js';
import { taskRecordOn } from '../../sources/jetbrains/task-records.js';
import { decodeWorkspace } from '../../sources/jetbrains/workspace.js';
import { EventDecoder } from '../../sources/junie/events.js';
import { ADVICE } from '../../sources/problem-advice.js';

const RUNS = { numRuns: Number(process.env.PROPERTY_RUNS ?? 400) };

/** Replaces a few stretches of a text with pieces of its own syntax. */
function mutants(text: string, pieces: readonly string[]): fc.Arbitrary<string> {
  const edit = fc.tuple(
    fc.nat(text.length),
    fc.nat(30),
    fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary' })),
  );
  return fc
    .array(edit, { minLength: 1, maxLength: 5 })
    .map((edits) =>
      edits.reduce((all, [at, length, piece]) => all.slice(0, at) + piece + all.slice(at + length), text),
    );
}

function expectKnownCodes(report: ReadReport): void {
  for (const { code } of report.problems) expect(ADVICE).toHaveProperty(code);
}

test('the line splitter agrees with String.split, however the bytes arrive in one reused buffer', () => {
  const pieces = fc.array(fc.string({ unit: fc.constantFrom('\n', '\r', ' ', 'a', '\0', '\xff') }));
  fc.assert(
    fc.property(pieces, fc.integer({ min: 1, max: 12 }), (texts, limit) => {
      const buffer = Buffer.alloc(100);
      const chunks = (function* () {
        for (const text of texts) yield buffer.subarray(0, buffer.write(text, 'latin1'));
      })();
      const found: unknown[] = [];
      for (const lines of splitLines(chunks, limit)) {
        for (const { buffer, start, end, number, ended, tooLong } of lines) {
          found.push([buffer.toString('latin1', start, end), number, ended, tooLong]);
        }
      }
      const expected = texts
        .join('')
        .split('\n')
        .flatMap((text, n, all) =>
          text.trim() || text.length > limit
            ? [[text.slice(0, limit), n + 1, n < all.length - 1, text.length > limit]]
            : [],
        );
      expect(found).toEqual(expected);
    }),
    RUNS,
  );
});

test('the task-log reader survives any damage, and reads the record after it', () => {
  const log = s.taskLog([
    s.taskPrompt(1, 'go'),
    s.taskBlock(2, s.terminal('a', 'ls')),
    s.taskBlock(3, s.chunk('b', 'x')),
  ]);
  fc.assert(
    fc.property(mutants(log, ['\n', '=', '==', 'AUI_EVENTS_V1', 'e30=', 'W10=', '\0']), (text) => {
      const report = new ReadReport();
      const decoder = new TaskDecoder(report);
      const bytes = Buffer.from(`${text}\n${s.taskLog([s.taskPrompt(9, 'last')])}`);
      const updates = [...splitLines([bytes])].flat().flatMap((line) => {
        const record = taskRecordOn(line, 'log', report);
        return record ? decoder.decode(record, line.ordinal) : [];
      });
      expect(updates.at(-1)?.items).toEqual([{ kind: 'prompt', text: 'last', generated: false }]);
      expectKnownCodes(report);
    }),
    RUNS,
  );
});

test('both decoders take any value in any field, and pass on only text as text', () => {
  // biome-ignore format: a list of words
  const name = fc.constantFrom(
    'stepId', 'status', 'text', 'textChunk', 'title', 'details', 'output', 'result', 'changes', 'files', 'items', 'name',
    'request', 'options', 'sections', 'args', 'modelUsage', 'agent', 'afterPath', 'afterContent', 'path', 'toString',
  );
  const { fields } = fc.letrec<{ fields: s.Fields; value: unknown }>((tie) => ({
    fields: fc.dictionary(name, tie('value'), { maxKeys: 6 }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('x', '', 1, true, null),
      tie('fields'),
      fc.array(tie('fields'), { maxLength: 2 }),
    ),
  }));
  const blocks = [
    'Markdown',
    'Terminal',
    'ViewFiles',
    'FileChanges',
    'Result',
    'Tool',
    'Mcp',
    'ContextCompaction',
    'New',
  ];
  const kind = fc.constantFrom(
    ...blocks.map((block) => `${block}BlockUpdatedEvent`),
    ...['AskRequestUpdatedEvent', 'SuggestPlanEvent', 'LlmResponseMetadataEvent', 'AgentFailureEvent'],
  );
  fc.assert(
    fc.property(kind, fields, (kind, rest) => {
      const event = { ...rest, kind };
      const updates = [
        ...new EventDecoder(new ReadReport()).decode({ fields: s.live(event), ordinal: 1 }),
        ...new TaskDecoder(new ReadReport()).decode(s.taskBlock(1, event), 1),
      ];
      for (const { text, output, summary, status, tool, path } of updates.flatMap((update) => update.items)) {
        for (const value of [text, output, summary, status, tool, path]) expect(typeof (value ?? '')).toBe('string');
      }
    }),
    RUNS,
  );
});

test('the XML reader survives any damage to a chat, and reads the chats around it', () => {
  const chat = (uid: string): string =>
    s.chat(uid, [s.asked('m1', 'a < b', { attachments: [{ text: 'x' }] }), s.answered('m2', uid)], { title: uid });
  const syntax = [
    '<',
    '>',
    '"',
    '&',
    '&#',
    '&#0;',
    '&#x110000;',
    '<!--',
    '<![CDATA[',
    '<?xml',
    '<!DOCTYPE a [',
    '</list>',
  ];
  const workspace = { file: { path: 'w.xml', exists: true, size: 0, state: '' }, facts: {}, version: 0, home: '/' };
  fc.assert(
    fc.property(mutants(chat('b'), [...syntax, '<SerializedChat>', '</SerializedChat>', '</component>']), (middle) => {
      const report = new ReadReport();
      const batches = [...decodeWorkspace(s.workspace([chat('a'), middle, chat('c')]), workspace, report)];
      const ends = [batches.at(0), batches.at(-1)].map((batch) => batch?.updates.at(-1)?.items[0]?.text);
      expect(ends).toEqual(['a', 'c']);
      expectKnownCodes(report);
    }),
    RUNS,
  );
});
