import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Transcript } from '../query/sessions/results.js';

/** As a tab that is in view does. */
const POLL_MS = 750;
/** Long enough to hold the listings that back up the watches. */
const IDLE_MS = 150_000;
const TICKS_A_SECOND = 100;

/** A running `deja-etl ui`. */
export class Viewer implements AsyncDisposable {
  readonly #server: ChildProcess;
  readonly #url: URL;

  private constructor(server: ChildProcess, url: URL) {
    this.#server = server;
    this.#url = url;
  }

  static async of(server: ChildProcess & { stdout: Readable }): Promise<Viewer> {
    for await (const line of createInterface({ input: server.stdout })) return new Viewer(server, new URL(line));
    throw new Error('The viewer did not start.');
  }

  /** A request, to the last byte of its answer. With a `body` it is a POST. */
  async ask(path: string, body?: object): Promise<{ seconds: number; text: string }> {
    const headers = {
      authorization: `Bearer ${this.#url.searchParams.get('token')}`,
      'content-type': 'application/json',
    };
    const began = performance.now();
    const reply = await fetch(new URL(path, this.#url), {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${path} gave ${reply.status}: ${text}`);
    return { seconds: (performance.now() - began) / 1000, text };
  }

  /** The share of a core that the server and its processes take, while a tab is open and no log changes. */
  async idleShare(): Promise<number> {
    const [began, before] = [performance.now(), cpuSeconds(Number(this.#server.pid))];
    while (performance.now() - began < IDLE_MS) await Promise.all([this.ask('/api/state'), sleep(POLL_MS)]);
    return (cpuSeconds(Number(this.#server.pid)) - before) / ((performance.now() - began) / 1000);
  }

  /** The seconds until the API has the entry that `grow` adds to a session's log. */
  async delay(sessionId: string, grow: () => void): Promise<number> {
    const count = async (): Promise<number> => {
      const { session }: Transcript = JSON.parse((await this.ask(`/api/sessions/${sessionId}?limit=1`)).text);
      return session.entry_count;
    };
    const [before, began] = [await count(), performance.now()];
    grow();
    while ((await count()) === before) {
      if (performance.now() - began > IDLE_MS) throw new Error('The session did not grow.');
      await sleep(50);
    }
    return (performance.now() - began) / 1000;
  }

  /** Only Linux tells this of a running process. */
  peakMib(): number {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${this.#server.pid}/status`, 'utf8'))?.[1]) / 1024;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#server.kill()) await once(this.#server, 'exit');
  }
}

/** Of a process and all that it has started, running or ended. */
function cpuSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  const own = fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_A_SECOND;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.reduce((sum, child) => sum + cpuSeconds(Number(child)), own);
}
