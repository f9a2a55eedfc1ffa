// Writes the same sessions in each of the three ways that opencode has stored them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { scratchFolder } from '../../../pipeline/paths/scratch-folder.js';

type Json = Record<string, unknown>;

export interface Message extends Json {
  role: string;
  id?: string;
  /** Seconds after `START`. By default a message comes a second after the one before. */
  at?: number;
  /** A text is stored as it is, to stand for damage. */
  parts?: (Json | string)[];
}

export interface Session {
  id: string;
  messages: Message[];
  at?: number;
  updated?: number;
  parent?: string;
  fork?: string;
  title?: string;
  directory?: string;
  version?: string;
}

export const START = Date.UTC(2026, 8, 1);
const time = (seconds: number): number => START + seconds * 1000;

export const text = (text: string, more: Json = {}): Json => ({ type: 'text', text, ...more });
export const ask = (said: string, more: Json = {}): Message => ({ role: 'user', parts: [text(said)], ...more });
export const reply = (parts: (Json | string)[], more: Json = {}): Message => ({
  role: 'assistant',
  modelID: 'm',
  parts,
  ...more,
});
export const say = (said: string, more: Json = {}): Message => reply([text(said)], more);
export const tokens = (input: number, output: number, more: Json = {}): Json => ({
  input,
  output,
  reasoning: 0,
  ...more,
});
export const finish = (tokens: Json, cost = 0): Json => ({ type: 'step-finish', tokens, cost });

/** A call as 1.x spells it. */
export function tool(name: string, input: unknown, output = '', metadata: Json = {}, state: Json = {}): Json {
  return {
    type: 'tool',
    tool: name,
    callID: 'call_0',
    state: { status: 'completed', input, output, metadata, ...state },
  };
}

/** A call as 2.x spells it. */
export function tool2(name: string, input: unknown, texts: string[] = [], metadata: Json = {}, state: Json = {}): Json {
  const content = texts.map((one) => text(one));
  return { type: 'tool', name, id: 'call_0', state: { status: 'completed', input, content, metadata, ...state } };
}

function messagesOf(session: Session) {
  let clock = session.at ?? 0;
  return session.messages.map(({ id, at, role, parts = [], ...data }, index) => {
    clock = at ?? clock + 1;
    const created = time(clock);
    return { id: id ?? `msg_${session.id}_${index}`, created, role, parts, data: { ...data, time: { created } } };
  });
}

const json = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
const partId = (message: string, index: number): string => `prt_${message}_${String(index).padStart(3, '0')}`;

function headOf({ id, at = 0, updated = at, parent, title = 'A title', directory = '/src/shop', version }: Session) {
  return { id, parentID: parent, title, directory, version, time: { created: time(at), updated: time(updated) } };
}

export function tree(...sessions: Session[]): Record<string, string> {
  const files: Record<string, string> = {};
  for (const session of sessions) {
    files[`storage/session/project/${session.id}.json`] = JSON.stringify(headOf(session), null, 2);
    for (const { id, role, parts, data } of messagesOf(session)) {
      files[`storage/message/${session.id}/${id}.json`] = json({ id, role, ...data });
      for (const [n, part] of parts.entries()) files[`storage/part/${id}/${partId(id, n)}.json`] = json(part);
    }
  }
  return files;
}

const SESSION = 'id TEXT PRIMARY KEY, parent_id, title, directory, version, time_created, time_updated';
const V1 = `CREATE TABLE session (${SESSION});
  CREATE TABLE message (id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
  CREATE TABLE part (id TEXT PRIMARY KEY, message_id, session_id, time_updated, data);`;
const V2 = `CREATE TABLE session_v2 (${SESSION}, fork_session_id);
  CREATE TABLE session_message (id TEXT PRIMARY KEY, session_id, time_created, time_updated, data, type, seq);
  CREATE TABLE session_part (message_id, session_id, ordinal, time_updated, data);`;

/** The bytes of a database with these sessions in the tables of 1.x and of 2.x, after `sql` has run. */
export function database({ v1, v2, sql = '' }: { v1?: Session[]; v2?: Session[]; sql?: string }): Buffer {
  const { folder, remove } = scratchFolder();
  const db = new sqlite.Database(join(folder, 'made.db'));
  const insert = (table: string, ...values: (string | number | undefined)[]) =>
    db.run(
      `INSERT INTO ${table} VALUES (${values.map(() => '?')})`,
      values.map((value) => value ?? null),
    );
  const columns = (session: Session) => {
    const { id, parentID, title, directory, version, time } = headOf(session);
    return [id, parentID, title, directory, version, time.created, time.updated];
  };
  try {
    db.exec(`PRAGMA page_size = 1024; PRAGMA synchronous = OFF; BEGIN; ${v1 ? V1 : ''} ${v2 ? V2 : ''}`);
    for (const session of v1 ?? []) {
      insert('session', ...columns(session));
      for (const { id, created, role, parts, data } of messagesOf(session)) {
        insert('message', id, session.id, created, created, json({ role, ...data }));
        for (const [n, part] of parts.entries()) insert('part', partId(id, n), id, session.id, created, json(part));
      }
    }
    for (const session of v2 ?? []) {
      insert('session_v2', ...columns(session), session.fork);
      for (const [n, { id, created, role, parts, data }] of messagesOf(session).entries()) {
        const content = role === 'user' ? { text: (parts[0] as Json).text } : { content: parts };
        insert('session_message', id, session.id, created, created, json({ ...content, ...data }), role, n * 3);
      }
    }
    db.exec(`${sql}; COMMIT`);
    return readFileSync(join(folder, 'made.db'));
  } finally {
    db.close();
    remove();
  }
}

/** A session with a turn for each word, and `note` in every other field of free text. */
export function conforming(words: readonly string[], note: string): Session {
  const turn = (word: string): Message[] => [
    ask(`ask ${word}`),
    reply(
      [
        { type: 'reasoning', text: note },
        tool('bash', { command: `make ${note}`, description: note }, note, { exit: 0 }),
        tool('edit', { filePath: `/src/${note}.txt` }, '', { diff: `@@ -1 +1 @@\n-old\n+${note}\n` }),
        tool(note, { note }, note),
        text(`answer ${word}`),
        finish(tokens(1, 2)),
      ],
      { modelID: note, error: { name: note, data: { message: note } } },
    ),
  ];
  return { id: 'ses_one', title: note, directory: `/src/${note}`, messages: words.flatMap(turn) };
}
