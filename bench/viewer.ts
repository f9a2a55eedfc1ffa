import type { ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';

/** A running `deja-etl ui`. */
export class Viewer implements Disposable {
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

  /** The seconds that each of these requests takes, in turn. */
  async time(paths: readonly string[]): Promise<number[]> {
    const headers = { authorization: `Bearer ${this.#url.searchParams.get('token')}` };
    const seconds: number[] = [];
    for (const path of paths) {
      const began = performance.now();
      const reply = await fetch(new URL(path, this.#url), { headers });
      if (!reply.ok) throw new Error(`${path} gave ${reply.status}`);
      await reply.json();
      seconds.push((performance.now() - began) / 1000);
    }
    return seconds;
  }

  /** Only Linux tells this of a running process. */
  peakMib(): number {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${this.#server.pid}/status`, 'utf8'))?.[1]) / 1024;
  }

  [Symbol.dispose](): void {
    this.#server.kill();
  }
}
