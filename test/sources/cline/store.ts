// Builds Cline's session and task folders.
import type { Files } from '../../support/scratch-store.js';

export type Json = Record<string, unknown>;

export const T0 = Date.UTC(2026, 8, 1, 10);
export const ID = `${T0}_first`;

const json = (value: unknown): string => JSON.stringify(value, null, 2);

/** Message n gets an id and is written n seconds after `start`, unless it has these of its own. */
export const messagesFile = (messages: readonly Json[], start = T0): string =>
  json({
    version: 1,
    messages: messages.map((message, n) => ({ id: `m${start}-${n}`, ts: start + n * 1000, ...message })),
  });

export const session = (messages: readonly Json[], metadata: Json = {}, id = ID): Files => ({
  [`sessions/${id}/${id}.json`]: json({ version: 1, cwd: '/src/shop', model: 'default-model', metadata }),
  [`sessions/${id}/${id}.messages.json`]: messagesFile(messages),
});

export const user = (text: string, metadata?: Json): Json => ({
  role: 'user',
  content: [{ type: 'text', text }],
  metadata,
});
export const asked = (text: string): Json => user(`<user_input mode="act">${text}</user_input>`);
export const assistant = (...content: Json[]): Json => ({ role: 'assistant', content });
export const answered = (text: string, rest: Json = {}): Json => ({ ...assistant({ type: 'text', text }), ...rest });
export const use = (name: string, input: unknown): Json => assistant({ type: 'tool_use', id: 'call_0', name, input });
export const called = (name: string, input: unknown, content: unknown, rest: Json = {}): Json[] => [
  use(name, input),
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'call_0', name, content, ...rest }] },
];
export const ok = (result: string): Json => ({ result, success: true });

export const TASK = String(T0);

const textOf = (text: unknown): unknown => (typeof text === 'string' ? text : JSON.stringify(text));
export const say = (name: string, text: unknown, rest: Json = {}): Json => ({
  type: 'say',
  say: name,
  text: textOf(text),
  ...rest,
});
export const ask = (name: string, text: unknown, rest: Json = {}): Json => ({
  type: 'ask',
  ask: name,
  text: textOf(text),
  ...rest,
});

/** `told` are the user messages of the model's history, each followed by one of the model's. */
export const task = (entries: readonly Json[], told: readonly string[] = []): Files => ({
  [`tasks/${TASK}/ui_messages.json`]: json(entries.map((entry, n) => ({ ts: T0 + n * 1000, ...entry }))),
  [`tasks/${TASK}/api_conversation_history.json`]: json(told.flatMap((text) => [user(text), answered('…')])),
});
