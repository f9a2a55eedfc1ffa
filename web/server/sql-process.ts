// Runs one query for the viewer's server. It ends when the server hangs up, which is also how a query is cancelled.

import { Archive } from '../../library/archive/archive.js';
import { messageOf } from '../../pipeline/errors.js';
import type { SqlColumn } from '../../query/sql.js';
import type { SqlValue } from '../../query/sql-value.js';
import { SQL_LIMITS } from './sql-limits.js';

export interface SqlJob {
  readonly db: string;
  readonly sql: string;
}

export type SqlAnswer = { readonly body: string } | { readonly error: string };

/** What `POST /api/sql` answers. An integer that a JSON number cannot hold is given as text. */
export interface SqlReply {
  readonly columns: readonly string[];
  readonly types: readonly SqlColumn['type'][];
  readonly rows: readonly SqlValue[][];
  readonly truncated: boolean;
}

const WATCH_EVERY_MS = 50;

/** An ordinary exit would wait for the query. */
const end = (): void => void process.kill(process.pid, 'SIGKILL');

process.once('message', async ({ db, sql }: SqlJob) => {
  process.once('disconnect', end);
  try {
    const archive = await Archive.open({ db });
    const reply = await limitedQuery(archive, sql).finally(archive.close);
    send({ body: toJson(reply) });
  } catch (error) {
    send({ error: messageOf(error) });
  }
});

function send(answer: SqlAnswer): void {
  if (process.connected) process.send?.(answer);
}

async function limitedQuery(archive: Archive, sql: string): Promise<SqlReply> {
  // DuckDB refuses cleanly at its own limit, but does not count all that it allocates.
  await archive.sql(`SET memory_limit = '${SQL_LIMITS.memoryMib / 2}MiB'; SET lock_configuration = true`);
  setInterval(() => process.memoryUsage.rss() > SQL_LIMITS.memoryMib * 2 ** 20 && end(), WATCH_EVERY_MS);

  const { columns, batches } = await archive.streamSql(sql);
  const rows: SqlValue[][] = [];
  const reply = { columns: columns.map(({ name }) => name), types: columns.map(({ type }) => type), rows };
  let characters = 0;
  for await (const batch of batches) {
    for (const row of batch) {
      characters += toJson(row).length;
      if (rows.length === SQL_LIMITS.rows || characters > SQL_LIMITS.characters) return { ...reply, truncated: true };
      rows.push(row);
    }
  }
  return { ...reply, truncated: false };
}

function toJson(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) => (typeof item === 'bigint' ? String(item) : item));
}
