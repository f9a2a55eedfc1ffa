import { ADDRESS_TOO_LONG, MOST_ADDRESS_BYTES } from '../../server/address-limit.js';
import { address, changed, link, type Parameters, replaceAddress } from './address.js';
import { inOwnZone } from './dates.js';

const TOKEN = 'token';

const NO_ANSWER = 'The viewer’s server does not answer.';

/** `status` is 0 when the server does not answer. */
export class ApiError extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

/** Moves the token from the address to the storage of this host and port, where other tabs find it too. */
export function keepToken(): void {
  const token = address.value.searchParams.get(TOKEN);
  if (token === null) return;
  localStorage.setItem(TOKEN, token);
  replaceAddress(changed({ [TOKEN]: null }));
}

export interface Call {
  readonly parameters?: Parameters;
  /** With it, the request is a POST. */
  readonly body?: object;
  readonly signal?: AbortSignal;
}

export async function request(path: string, { parameters, body, signal }: Call = {}): Promise<Response> {
  const url = link(`/api${path}`, { ...parameters, ...inOwnZone(parameters ?? {}) });
  if (url.length > MOST_ADDRESS_BYTES) throw new ApiError(ADDRESS_TOO_LONG, 414);
  const reply = await fetch(url, {
    method: body ? 'POST' : 'GET',
    headers: { Authorization: `Bearer ${localStorage.getItem(TOKEN)}`, 'Content-Type': 'application/json' },
    body: body && JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new ApiError(NO_ANSWER, 0);
  });
  if (reply.ok) return reply;
  const { error }: { error: string } = await reply.json().catch(() => ({ error: reply.statusText }));
  throw new ApiError(error, reply.status);
}

export async function api<Reply>(path: string, call?: Call): Promise<Reply> {
  return (await request(path, call)).json();
}
