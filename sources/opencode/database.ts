// The database also holds credentials, and a table `event` that repeats everything. Only these tables are queried.
import { basename } from 'node:path';
import type { ReadReport } from '../../pipeline/read-report.js';
import { type Fields, fieldsOf, listOf, nonBlankOf, textOf, timeOf } from '../io/fields.js';
import { JSON_DAMAGE, parseRecord } from '../io/json-record.js';
import { limitText, MAX_LINE_BYTES } from '../io/limits.js';
import { type LiveDatabase, type Query, tableNames } from '../io/sqlite.js';
import { checkoutOf } from './checkouts.js';
import { GENERATION, type Message, type StoredSession } from './stored-session.js';

interface Tables {
  readonly generation: StoredSession['generation'];
  readonly sessions: string;
  readonly messages: string;
  /** The column that has a message's type, if its JSON does not. */
  readonly type: string;
  readonly messageOrder: string;
  readonly parts: string | null;
  readonly partOrder: string;
}

const V1: Tables = {
  generation: GENERATION.v1,
  sessions: 'session',
  messages: 'message',
  type: 'NULL',
  messageOrder: 'time_created, id',
  parts: 'part',
  partOrder: 'id',
};
const V2: Tables = {
  generation: GENERATION.v2,
  sessions: 'session_v2',
  messages: 'session_message',
  type: 'type',
  messageOrder: 'seq',
  parts: 'session_part',
  partOrder: 'ordinal',
};

const SESSION_COLUMNS =
  'id project_id parent_id fork_session_id directory title version time_created time_updated'.split(' ');
/** Later versions list a project's folders in these, beside its `sandboxes`. */
const FOLDER_TABLES = ['project_directory', 'worktree', 'workspace'];
const ABOUT_SESSIONS = /^(?:session|message|part)(?:_|$)/;
const KNOWN_TABLE = /^(?:message|part|session(?:_(?:v2|message|part|share|input|inbox|context_epoch))?)$/;
const LATER_GENERATION = /^session_v(?!2$)\d+$/;

/** A large record sheds its copies of edited files and its attached images inside SQLite. They reach hundreds of MB. */
const SLIM_DATA = `iif(octet_length(data) > 65536 AND json_valid(data),
  json_replace(json_remove(data, '$.summary.diffs', '$.state.attachments', '$.url'),
    '$.files', json_array(json_object('mime', json_extract(data, '$.files[0].mime')))), CAST(data AS TEXT))`;
const DATA = `iif(octet_length(data) <= ${MAX_LINE_BYTES} OR octet_length(${SLIM_DATA}) <= ${MAX_LINE_BYTES}, ${SLIM_DATA}, 0) AS data`;

/** Each session from the newer set of tables that has it. If one set cannot be read, the other still is. */
export function databaseSessions(db: LiveDatabase, report: ReadReport): StoredSession[] {
  const names = db.read(report, tableNames);
  if (!names) return [];
  const strangers = [...names].map(String).filter((name) => ABOUT_SESSIONS.test(name) && !KNOWN_TABLE.test(name));
  for (const name of strangers) report.unknown(`table.${name}`);
  const present = [V1, { ...V2, parts: names.has(V2.parts) ? V2.parts : null }].filter(({ sessions }) =>
    names.has(sessions),
  );
  if (strangers.some((name) => LATER_GENERATION.test(name))) {
    report.postpone(db.path, 'unknown-version', 'has sessions of a newer version, which this release cannot read');
  } else if (present.length === 0 && names.size > 0) {
    report.postpone(db.path, 'unknown-version', 'is of an unknown version (it has no table of sessions)');
  }
  const projects = db.read(report, projectsIn);
  const sessions = new Map<unknown, StoredSession>();
  for (const tables of present) {
    for (const row of db.read(report, (query) => rowsOf(query, tables.sessions, SESSION_COLUMNS)) ?? []) {
      sessions.set(row.id, {
        ...storedSession(db, tables, row, projects?.get(row.project_id) ?? {}),
        original: sessions.get(row.id),
      });
    }
  }
  return [...sessions.values()];
}

/** The rows that have a value in the first of these columns. Versions differ in which others a table has. */
function rowsOf(query: Query, table: string, [key, ...others]: readonly string[]): Fields[] {
  const has = columnsOf(query, table);
  const columns = [key, ...others.filter((name) => has.has(name))];
  return [...query(`SELECT ${columns.join()} FROM ${table} WHERE ${key} <> ''`)];
}

function columnsOf(query: Query, table: string): Set<unknown> {
  return new Set(Array.from(query('SELECT name FROM pragma_table_info(?)', table), ({ name }) => name));
}

/** By their ids, and in the shape that they have in the tree. */
function projectsIn(query: Query): Map<unknown, Fields> {
  const optional = (table: string, key: string, ...others: string[]): Fields[] =>
    columnsOf(query, table).has(key) ? rowsOf(query, table, [key, ...others]) : [];
  const projects = new Map(
    optional('project', 'id', 'worktree', 'sandboxes').map((row) => {
      const { list } = fieldsOf(parseRecord(`{"list":${textOf(row.sandboxes)}}`));
      return [row.id, { ...row, sandboxes: [...listOf(list)] }];
    }),
  );
  for (const row of FOLDER_TABLES.flatMap((table) => optional(table, 'directory', 'project_id', 'type', 'strategy'))) {
    // A second clone is listed too, with neither mark.
    if (row.strategy || /worktree/.test(textOf(row.type) ?? ''))
      projects.get(row.project_id)?.sandboxes.push(row.directory);
  }
  return projects;
}

function storedSession(db: LiveDatabase, tables: Tables, row: Fields, project: Fields): StoredSession {
  const id = String(row.id);
  const totals = (query: Query, table: string | null): Fields[] =>
    table === null
      ? []
      : [
          ...query(
            `SELECT count(*), total(time_updated), total(octet_length(data)) FROM ${table} WHERE session_id = ?`,
            id,
          ),
        ];
  return {
    id,
    database: basename(db.path),
    generation: tables.generation,
    parentId: nonBlankOf(row.parent_id),
    forkedFrom: nonBlankOf(row.fork_session_id),
    directory: nonBlankOf(row.directory),
    checkout: checkoutOf(nonBlankOf(row.directory), project),
    title: nonBlankOf(row.title),
    version: nonBlankOf(row.version),
    createdAt: timeOf(row.time_created),
    updatedAt: timeOf(row.time_updated),
    state: (report) =>
      db.read(report, (query) => JSON.stringify([totals(query, tables.messages), totals(query, tables.parts)])),
    messages: (report) => messagesOf(db, tables, id, report),
  };
}

function* messagesOf(db: LiveDatabase, tables: Tables, sessionId: string, report: ReadReport): Iterable<Message> {
  const { messages, type, messageOrder, parts, partOrder } = tables;
  const messageQuery = `SELECT id, ${type} AS type, time_created, time_updated, ${DATA}
    FROM ${messages} WHERE session_id = ? ORDER BY ${messageOrder}`;
  const partQuery = `SELECT time_updated, ${DATA} FROM ${parts} WHERE message_id = ? ORDER BY ${partOrder}`;

  for (const row of db.read(report, (query) => [...query(messageQuery, sessionId)]) ?? []) {
    const id = String(row.id);
    const data = recordIn(row, db.path, report);
    const partRows = parts === null ? [] : db.read(report, (query) => [...query(partQuery, id)]);
    if (!data || !partRows) continue;
    yield {
      id,
      type: nonBlankOf(row.type) ?? nonBlankOf(data.role),
      // A copy's row can be newer than the message.
      createdAt: timeOf(fieldsOf(data.time).created) ?? timeOf(row.time_created),
      // A part can be rewritten without its message.
      updatedAt: [row, ...partRows].reduce((latest, one) => Math.max(latest, timeOf(one.time_updated) ?? 0), 0) || null,
      data,
      // 2.x keeps a message's content in the message, unless it has rows of its own.
      parts:
        partRows.length > 0
          ? partRows.map((part) => recordIn(part, db.path, report))
          : listOf(data.content).map(fieldsOf),
    };
  }
}

function recordIn({ data }: Fields, path: string, report: ReadReport): Fields | null {
  if (data === 0) {
    report.damage(path, null, 'row-too-large', `a row is larger than the limit of ${limitText(MAX_LINE_BYTES)}`);
    return null;
  }
  const record = parseRecord(textOf(data) ?? '');
  if (typeof record !== 'string') return record;
  report.damage(path, null, record, `a row is ${JSON_DAMAGE[record]}`);
  return null;
}
