import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { messageOf, UserError } from '../../../pipeline/errors.js';
import { hashOfFile } from '../../../search/meaning/model-state.js';
import type { FilePin, Pins } from './pins.js';

const HUB = 'https://huggingface.co';
const SILENCE_MS = 120_000;

/** `onBytes` is told the size of each chunk. */
export async function download(
  { repository, commit }: Pins,
  pin: FilePin,
  to: string,
  { signal, onBytes }: { signal: AbortSignal; onBytes(bytes: number): void },
): Promise<void> {
  const hub = hubAddress();
  const url = `${hub}/${repository}/resolve/${commit}/${pin.path}`;
  let dispatcher: EnvHttpProxyAgent | undefined;
  async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > pin.bytes) throw new Error('it is larger than the pinned file');
      onBytes(chunk.length);
      yield chunk;
    }
  }
  try {
    dispatcher = proxyAgent();
    const { ok, status, statusText, body } = await fetch(url, { dispatcher, signal });
    if (!ok || !body) throw new Error(`the server answered ${status} ${statusText}`.trimEnd());
    await pipeline(counted(body), createWriteStream(to), { signal });
    if (hashOfFile(to) !== pin.sha256) throw new Error('its hash is not that of the pinned file');
  } catch (error) {
    signal.throwIfAborted();
    throw new UserError(
      `Cannot download ${pin.path} of ${repository} from ${hub}: ${causeOf(error)}. ` +
        'Try again, name a mirror in HF_ENDPOINT or a proxy in HTTPS_PROXY, or pass --model with a folder that has it.',
    );
  } finally {
    await dispatcher?.destroy();
  }
}

function hubAddress(): string {
  const address = process.env.HF_ENDPOINT || HUB;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new UserError(`HF_ENDPOINT must be an address such as ${HUB}, with no name or password in it.`);
  }
  return url.href.replace(/\/$/, '');
}

/** The last undici for Node 20.12 warns that this class is experimental, which the person can do nothing about. */
function proxyAgent(): EnvHttpProxyAgent {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return new EnvHttpProxyAgent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
  } catch {
    throw new Error('HTTPS_PROXY or HTTP_PROXY is not an address such as http://proxy:8080');
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** `fetch` says only that it failed, and keeps the reason further down. */
function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return causeOf(error.errors[0]);
  return error instanceof Error && error.cause instanceof Error ? causeOf(error.cause) : messageOf(error);
}
