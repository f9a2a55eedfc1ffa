import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type IncomingHttpHeaders, request } from 'node:http';
import { execPath } from 'node:process';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { groupEnded } from './processes.js';
import { BIN, type World } from './world.js';

interface Call {
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** An object is sent as JSON. */
  readonly body?: object | string;
  readonly signal?: AbortSignal;
}

interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
}

/** `deja-etl ui` on a free port. Whoever starts it stops it. */
export async function startViewer(world: World, flags: readonly string[] = [], bin = BIN) {
  const args = [bin, 'ui', '--port', '0', '--no-open', ...flags];
  const process = spawn(execPath, args, { env: world.env, cwd: world.dir, detached: true });
  const ended = once(process, 'exit');
  const { value: line } = await createInterface({ input: process.stdout })[Symbol.asyncIterator]().next();
  if (line === undefined) throw new Error(await text(process.stderr));
  const url = new URL(line);

  // Unlike `fetch`, this can set `Host`.
  const ask = (path: string, { body, method = body ? 'POST' : 'GET', headers, signal }: Call = {}) =>
    new Promise<Reply>((resolve, reject) => {
      const all = { authorization: `Bearer ${url.searchParams.get('token')}`, ...headers };
      request(url, { path, method, headers: all, signal, agent: false }, async (reply) => {
        resolve({ status: reply.statusCode ?? 0, headers: reply.headers, text: await text(reply) });
      })
        .on('error', reject)
        .end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
  return {
    url,
    pid: process.pid,
    stderr: process.stderr,
    ask,
    json: async (path: string, call?: Call) => JSON.parse((await ask(path, call)).text),
    async stop() {
      process.kill();
      await ended;
      // Its own processes end a moment later, and until then may write in the world's folder.
      await groupEnded(Number(process.pid));
    },
  };
}

export type RunningViewer = Awaited<ReturnType<typeof startViewer>>;
