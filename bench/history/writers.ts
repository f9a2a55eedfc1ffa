// Writes sessions as each agent stores them, with the copies and the noise that come with them.
import { join } from 'node:path';
import * as claude from '../../fixtures/claude-log.js';
import * as cline from '../../fixtures/cline-store.js';
import * as codex from '../../fixtures/codex-log.js';
import * as copilot from '../../fixtures/copilot-log.js';
import * as opencode from '../../fixtures/opencode-store.js';
import * as s from '../../fixtures/stores.js';
import type { SourceName } from '../../sources/registry.js';
import { write } from '../make-dense-store.js';
import { times } from '../make-store-text.js';
import { diffOf, type Session, type Step } from './sessions.js';

export interface Writer {
  /** Which steps the agent would have logged in its session number `n`. By default all. */
  readonly logs?: (step: Step, n: number) => boolean;
  /** Otherwise each step and each answer has a model call. */
  readonly lacksUsage?: boolean;
  readonly write: (root: string, sessions: Iterable<Session>) => void;
}

const MODEL = 'claude-sonnet-4-5';
const ENCRYPTED = 'gAAAAABo'.repeat(200);
const INSTRUCTIONS = 'Keep to the conventions of the code around you. '.repeat(300);

const iso = (time: number): string => new Date(time).toISOString();

/** What a session's prompts, steps and answers become, in order. Each is given an id of its own. */
function played<T>(
  { id, turns }: Session,
  as: Record<'prompt' | 'answer', (text: string, id: string) => T[]> & { step: (step: Step, id: string) => T[] },
): T[] {
  let count = 0;
  const nextId = (): string => `${id}-${count++}`;
  return turns.flatMap(({ prompt, steps, answer }) => [
    ...as.prompt(prompt, nextId()),
    ...steps.flatMap((step) => as.step(step, nextId())),
    ...as.answer(answer, nextId()),
  ]);
}

/** The updates of a step's block, in Junie's log and in an IDE's. */
function blocksOf(step: Step, stepId: string): s.LogEvent[] {
  switch (step.is) {
    case 'thought':
      return [{ kind: 'AgentThoughtBlockUpdatedEvent', stepId, text: step.text }];
    case 'read':
      return [s.viewed(stepId, step.path)];
    case 'edit':
      return [s.changed(stepId, s.change(step.path, step.before, step.after))];
    case 'command': {
      const { line, output, exitCode } = step;
      return [
        s.terminal(stepId, line, { status: 'IN_PROGRESS', output: output.slice(0, output.length >> 1) }),
        s.terminal(stepId, line, { status: exitCode ? 'FAILED' : 'COMPLETED', exitCode, output }),
      ];
    }
  }
}

function writeJunie(root: string, sessions: Iterable<Session>): void {
  const status = times(8, () => s.live({ kind: 'AgentCurrentStatusUpdatedEvent', status: 'Sending LLM request' }));
  const called = (blocks: s.LogEvent[]): s.LogEvent[] => [
    ...status,
    ...[s.usage(MODEL, 0.002, 4000, 200), ...blocks].map((block) => s.live(block)),
  ];
  const index = Array.from(sessions, (session) => {
    const events = played(session, {
      prompt: (text, id) => [s.prompt(id, text)],
      step: (step, id) => called(blocksOf(step, id)),
      answer: (text, id) => called([s.result(id, text)]),
    });
    write(join(root, session.id, 'events.jsonl'), s.junieLog(events, session.start));
    return {
      ...s.indexRow(session.id, session.folder, session.title),
      createdAt: session.start,
      updatedAt: session.start,
    };
  });
  write(join(root, 'index.jsonl'), s.jsonl(index));
}

/** A session with steps is an agent's chat, and has a task log. */
function writeJetbrains(root: string, sessions: Iterable<Session>): void {
  const ide = join(root, 'IntelliJIdea2026.2');
  const chatsIn = new Map<string, string[]>();
  for (const session of sessions) {
    const { id, title, start, folder, turns } = session;
    const isAgent = turns.some(({ steps }) => steps.length > 0);
    const messages = played(session, {
      prompt: (text, uid) => [s.asked(uid, text)],
      step: () => [],
      answer: (text, uid) => [s.answered(uid, isAgent ? '' : text)],
    });
    const chat = s.chat(id, messages, { title, start, model: isAgent ? 'agent_acp.example' : MODEL });
    if (!chatsIn.get(folder)?.push(chat)) chatsIn.set(folder, [chat]);
    if (!isAgent) continue;
    let number = 0;
    const recorded = (blocks: s.LogEvent[], n = ++number): s.Fields[] => blocks.map((block) => s.taskBlock(n, block));
    const records = played(session, {
      prompt: (text) => [s.taskPrompt(++number, text)],
      step: (step, stepId) => recorded(blocksOf(step, stepId)),
      answer: (text, stepId) => recorded((text.match(/.{1,40}/g) ?? []).map((piece) => s.chunk(stepId, piece))),
    });
    write(join(ide, 'aia-task-history', `${id}.events`), s.taskLog(records));
  }
  for (const [n, chats] of [...chatsIn.values()].entries()) write(join(ide, `workspace/w${n}.xml`), s.workspace(chats));
  const folders = Object.fromEntries([...chatsIn.keys()].map((folder, n) => [`w${n}`, folder]));
  write(join(ide, 'options/recentProjects.xml'), s.recentProjects(folders));
}

function claudeLines(step: Step, id: string, folder: string): claude.Line[] {
  switch (step.is) {
    case 'thought':
      return [claude.assistant(id, { type: 'thinking', thinking: step.text, signature: ENCRYPTED })];
    case 'read':
      return claude.read(id, `${folder}/${step.path}`, step.content);
    case 'edit': {
      const filePath = `${folder}/${step.path}`;
      return [
        claude.call(id, 'Edit', { file_path: filePath, old_string: step.from, new_string: step.to }),
        claude.result(id, 'Updated.', { filePath, originalFile: step.before, structuredPatch: [step.hunk] }),
      ];
    }
    case 'command': {
      const [call = {}, done = {}] = claude.bash(id, step.line, step.output);
      const result = step.exitCode ? claude.error(id, `Exit code ${step.exitCode}\n${step.output}`) : done;
      return [call, claude.progress(`progress-${id}`, step.output), result];
    }
  }
}

function writeClaude(root: string, sessions: Iterable<Session>): void {
  for (const session of sessions) {
    const { id, title, folder, branch, start } = session;
    const lines = played(session, {
      prompt: (text, uuid) => [claude.user(uuid, text)],
      step: (step, uuid) => claudeLines(step, uuid, folder),
      answer: (text, uuid) => [claude.answer(uuid, text, { model: MODEL })],
    }).map((line, n) => ({ ...line, timestamp: iso(start + n * 1000) }));
    write(
      join(root, claude.PROJECT, `${id}.jsonl`),
      claude.log(id, [{ type: 'ai-title', aiTitle: title }, ...lines], { cwd: folder, gitBranch: branch }),
    );
  }
}

function codexLines(step: Step, id: string, folder: string): codex.Line[] {
  switch (step.is) {
    case 'thought':
      return [codex.event('agent_reasoning', { text: step.text })];
    case 'read':
      throw new Error('Codex reads files with commands.');
    case 'edit': {
      const changes = { [`${folder}/${step.path}`]: { type: 'update', unified_diff: diffOf(step) } };
      const patch = `*** Begin Patch\n*** Update File: ${step.path}\n@@\n${step.hunk.lines.join('\n')}\n*** End Patch`;
      return [
        codex.customCall(id, 'apply_patch', patch),
        codex.event('patch_apply_end', { call_id: id, success: true, changes }),
      ];
    }
    case 'command':
      return codex.ran(id, step.line, step.exitCode, step.output);
  }
}

function writeCodex(root: string, sessions: Iterable<Session>): void {
  const index = Array.from(sessions, (session) => {
    const { id, title, folder: cwd, branch, start } = session;
    let total = 0;
    const called = (lines: codex.Line[]): codex.Line[] => {
      total += 4200;
      const reasoning = codex.response('reasoning', { summary: [], encrypted_content: ENCRYPTED });
      return [reasoning, ...lines, codex.counted(total, 4000, 3000, 200)];
    };
    const lines = played(session, {
      prompt: (text, turn_id) => [
        codex.event('task_started', { turn_id }),
        codex.line('turn_context', { turn_id, model: 'gpt-5', cwd, user_instructions: INSTRUCTIONS }),
        ...codex.asked(text),
      ],
      step: (step, callId) => called(codexLines(step, callId, cwd)),
      answer: (text) => called(codex.answered(text)),
    });
    const meta = codex.meta(id, { timestamp: iso(start), cwd, git: { branch }, instructions: INSTRUCTIONS });
    write(join(root, codex.fileOf(id)), codex.rollout([meta, ...lines], start));
    return { id, thread_name: title };
  });
  write(join(root, 'session_index.jsonl'), s.jsonl(index));
}

function copilotEvents(step: Step, id: string, folder: string): copilot.LogEvent[] {
  const told = (content: string, detailedContent = content) =>
    [content, { result: { content, detailedContent } }] as const;
  switch (step.is) {
    case 'thought':
      return [copilot.event('assistant.reasoning', { content: step.text })];
    case 'read':
      return copilot.tool(id, 'view', { path: `${folder}/${step.path}` }, ...told(step.content));
    case 'edit': {
      const input = { path: `${folder}/${step.path}`, old_str: step.from, new_str: step.to };
      return copilot.tool(id, 'edit', input, ...told('File updated.', diffOf(step)));
    }
    case 'command': {
      const output = `${step.output}\n<exited with exit code ${step.exitCode}>`;
      return copilot.tool(id, 'bash', { command: step.line }, ...told(output));
    }
  }
}

function writeCopilot(root: string, sessions: Iterable<Session>): void {
  const called = (events: copilot.LogEvent[]): copilot.LogEvent[] => [
    copilot.event('assistant.turn_start'),
    copilot.record(4000, 200, MODEL),
    ...events,
    copilot.event('assistant.turn_end'),
  ];
  for (const session of sessions) {
    const { id, title, folder: cwd, branch, start } = session;
    const events = [
      copilot.event('session.start', { startTime: iso(start), context: { cwd, branch } }),
      ...played(session, {
        prompt: (text) => [copilot.event('system.message', { content: INSTRUCTIONS }), copilot.ask(text)],
        step: (step, callId) => called(copilotEvents(step, callId, cwd)),
        answer: (text) => called([copilot.say(text)]),
      }),
    ].map((event, n) => ({ ...event, id: `${id}-${n}` }));
    write(join(root, 'session-state', id, 'events.jsonl'), copilot.log(events, start));
    write(join(root, 'session-state', id, 'workspace.yaml'), `id: ${id}\ncwd: ${cwd}\nname: ${title}\n`);
  }
}

function opencodePart(step: Step, folder: string): s.Fields {
  switch (step.is) {
    case 'thought':
      return { type: 'reasoning', text: step.text };
    case 'read':
      return opencode.tool('read', { filePath: `${folder}/${step.path}` }, step.content);
    case 'edit': {
      const input = { filePath: `${folder}/${step.path}`, oldString: step.from, newString: step.to };
      return opencode.tool('edit', input, '', {
        diff: diffOf(step),
        filediff: { before: step.before, after: step.after },
      });
    }
    case 'command':
      return opencode.tool('bash', { command: step.line }, step.output, { output: step.output, exit: step.exitCode });
  }
}

/** The tables of 1.x, which Kilo has too, with the indexes of the real ones. */
function writeDatabase(path: string, sessions: Iterable<Session>): void {
  const called = (part: s.Fields): opencode.Message[] => [
    opencode.reply([{ type: 'step-start' }, part, opencode.finish(opencode.tokens(4000, 200), 0.002)], {
      modelID: MODEL,
    }),
  ];
  function* stored(): Iterable<opencode.Session> {
    for (const session of sessions) {
      const { id, title, folder, start } = session;
      const messages = played(session, {
        prompt: (text) => [opencode.ask(text)],
        step: (step) => called(opencodePart(step, folder)),
        answer: (text) => called(opencode.text(text)),
      });
      yield { id, title, directory: folder, at: (start - opencode.START) / 1000, messages };
    }
  }
  const sql = `CREATE INDEX message_session ON message (session_id, time_created, id);
    CREATE INDEX part_message ON part (message_id, id); CREATE INDEX part_session ON part (session_id)`;
  write(path, opencode.database({ v1: stored(), sql, pageBytes: 4096 }));
}

function clineCall(step: Exclude<Step, { is: 'thought' }>, folder: string): cline.Json[] {
  switch (step.is) {
    case 'read':
      return cline.called('read_files', { files: [`${folder}/${step.path}`] }, [cline.ok(step.content)]);
    case 'edit': {
      const input = { path: `${folder}/${step.path}`, old_text: step.from, new_text: step.to };
      return cline.called('editor', input, [cline.ok(diffOf(step))]);
    }
    case 'command': {
      const failed = { result: step.output, success: false, error: `Command exited with code ${step.exitCode}` };
      return cline.called('run_commands', { commands: [step.line] }, [step.exitCode ? failed : cline.ok(step.output)]);
    }
  }
}

function writeClineSession(root: string, session: Session): void {
  const { id, title, folder: cwd, branch, start } = session;
  const metrics = { inputTokens: 4000, outputTokens: 200 };
  const called = ([first, ...rest]: cline.Json[]): cline.Json[] => [{ ...first, metrics }, ...rest];
  const messages = played(session, {
    prompt: (text) => [cline.asked(text)],
    step: (step) =>
      called(
        step.is === 'thought' ? [cline.assistant({ type: 'thinking', thinking: step.text })] : clineCall(step, cwd),
      ),
    answer: (text) => called([cline.answered(text)]),
  });
  const manifest = { version: 1, cwd, model: MODEL, started_at: iso(start), metadata: { title, git: { branch } } };
  write(join(root, 'sessions', id, `${id}.json`), JSON.stringify(manifest));
  write(join(root, 'sessions', id, `${id}.messages.json`), cline.messagesFile(messages, start));
}

/** What a task shows of a step, and what the model is told of it. */
function taskEntries(step: Step): [shown: cline.Json[], told: string] {
  switch (step.is) {
    case 'thought':
      return [[cline.say('reasoning', step.text)], 'Go on.'];
    case 'read':
      return [[cline.say('tool', { tool: 'readFile', path: step.path })], step.content];
    case 'edit': {
      const content = `------- SEARCH\n${step.from}=======\n${step.to}+++++++ REPLACE`;
      return [[cline.say('tool', { tool: 'editedExistingFile', path: step.path, content })], step.after];
    }
    case 'command': {
      const ending = step.exitCode ? `failed with exit code ${step.exitCode}` : 'executed successfully (exit code 0)';
      return [
        [cline.say('command', step.line), cline.say('command_output', step.output)],
        `Command ${ending}.\n${step.output}`,
      ];
    }
  }
}

function writeClineTask(root: string, session: Session): void {
  const told = [`# Current Working Directory (${session.folder}) Files`];
  const called = ([shown, result]: [cline.Json[], string]): cline.Json[] => {
    const request = cline.say('api_req_started', { request: told.at(-1), tokensIn: 4000, tokensOut: 200 });
    const conversationHistoryIndex = 2 * (told.push(result) - 2);
    return [request, ...shown].map((entry) => ({ ...entry, conversationHistoryIndex }));
  };
  const entries = played(session, {
    prompt: (text) => [cline.say('user_feedback', text)],
    step: (step) => called(taskEntries(step)),
    answer: (text) => called([[cline.say('text', text)], 'Go on.']),
  }).map((entry, n) => ({ ...entry, ts: session.start + n * 1000 }));
  for (const [path, text] of Object.entries(cline.task(entries, told)))
    write(join(root, path.replace(cline.TASK, session.id)), text);
}

/** Every third is a task, as older versions store it. */
function writeCline(root: string, sessions: Iterable<Session>): void {
  let n = 0;
  for (const session of sessions) (n++ % 3 === 1 ? writeClineTask : writeClineSession)(root, session);
}

export const WRITERS: Readonly<Record<SourceName, Writer>> = {
  junie: { write: writeJunie },
  jetbrains: { write: writeJetbrains, logs: (_, n) => n % 3 === 0, lacksUsage: true },
  claude: { write: writeClaude },
  codex: { write: writeCodex, logs: ({ is }) => is !== 'read' },
  copilot: { write: writeCopilot },
  opencode: { write: (root, sessions) => writeDatabase(join(root, 'opencode.db'), sessions) },
  kilo: { write: (root, sessions) => writeDatabase(join(root, 'kilo.db'), sessions) },
  cline: { write: writeCline },
};
