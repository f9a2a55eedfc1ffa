/**
 * The plugin hands each event to our command. A throw in it would fail the agent's tool, and the agent sets it no
 * limit, so every handler catches and every wait ends. Notes on tools join each request and are never stored.
 */
export function pluginText(argv: readonly string[]): string {
  return `import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';

const COMMAND = ${JSON.stringify(argv)};
const LIMIT_MS = 5000;
const MOST_NOTES = 2000;
const TOOLS = ['bash', 'read', 'edit', 'multiedit', 'write', 'patch', 'apply_patch'];

function run(payload) {
  return new Promise((resolve) => {
    const input = JSON.stringify(payload);
    const child = spawn(COMMAND[0], COMMAND.slice(1), { stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
    const chunks = [];
    const end = (text) => {
      clearTimeout(timer);
      resolve(text);
    };
    const timer = setTimeout(() => {
      end('');
      child.kill('SIGKILL');
    }, LIMIT_MS);
    child.on('error', () => end(''));
    child.on('close', (code) => end(code === 0 ? Buffer.concat(chunks).toString().trim() : ''));
    child.stdout.on('data', (chunk) => chunks.push(chunk));
    child.stdin.on('error', () => {});
    child.stdin.end(input);
  }).catch(() => '');
}

const harmless = (handler) => async (input, output) => {
  try {
    await handler(input, output);
  } catch {}
};

export const DejaEtl = async (context) => {
  const parents = new Map();
  const states = new Map();
  const notes = new Map();
  const running = new Set();

  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id);
  const ask = (event, id, rest) => {
    const answer = run({ event, session_id: id, root_id: rootOf(id), cwd: context?.directory, ...rest });
    running.add(answer);
    return answer.finally(() => running.delete(answer));
  };
  // The tool does not wait for its note. The next request does.
  const note = (event, { sessionID, callID, tool }, rest) => {
    const key = sessionID + ' ' + callID;
    const add = async (earlier) => {
      const text = await ask(event, sessionID, { tool, call_id: callID, ...rest });
      return [earlier, text].filter(Boolean).join('\\n\\n');
    };
    notes.set(key, Promise.resolve(notes.get(key)).then(add).catch(() => ''));
    if (notes.size > MOST_NOTES) notes.delete(notes.keys().next().value);
  };

  return {
    event: harmless(async ({ event: { type, properties } }) => {
      const { info, sessionID } = properties;
      if (/^session\\.(created|updated)$/.test(type) && info.parentID) parents.set(info.id, info.parentID);
      if (type === 'session.compacted') states.set(sessionID, ask('compacted', sessionID));
      if (type === 'session.idle' && !parents.has(sessionID)) await ask('idle', sessionID);
    }),
    'chat.message': harmless(async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === 'text' && !part.synthetic);
      const text = await ask('prompt', sessionID, { prompt: typed.map((part) => part.text).join('\\n') });
      if (!text || !message.id) return;
      // Parts are sorted by id, whose first 16 characters tell the time.
      const id = (parts.at(-1)?.id ?? 'prt_').slice(0, 16) + 'zz' + randomBytes(6).toString('hex');
      parts.push({ id, sessionID, messageID: message.id, type: 'text', synthetic: true, text });
    }),
    'tool.execute.before': harmless((input, { args }) => {
      if (TOOLS.includes(input.tool)) note('before', input, { args });
    }),
    'tool.execute.after': harmless((input, { output, metadata }) => {
      if (input.tool === 'bash') note('after', input, { args: input.args, output, exit: metadata?.exit });
    }),
    'experimental.chat.messages.transform': harmless(async (_, { messages }) => {
      for (const message of messages) {
        const parts = [];
        for (const part of message.parts) {
          const text = part.type === 'tool' && (await notes.get(part.sessionID + ' ' + part.callID));
          const field = part.state?.status === 'error' ? 'error' : 'output';
          const result = part.state?.[field];
          const isDue = text && typeof result === 'string' && !result.endsWith(text);
          parts.push(isDue ? { ...part, state: { ...part.state, [field]: result + '\\n\\n' + text } } : part);
        }
        message.parts = parts;
      }
    }),
    'experimental.chat.system.transform': harmless(async ({ sessionID }, { system }) => {
      const text = await states.get(sessionID);
      if (text) system.push(text);
    }),
    dispose: harmless(() => Promise.all(running)),
  };
};
`;
}
