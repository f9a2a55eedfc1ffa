import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export const TABLES = ['sessions', 'entries', 'usage'] as const;
export type Table = (typeof TABLES)[number];

/** The month of a session that has no time, and of the empty file of a table that has no rows. */
export const NO_MONTH = '0000-00';

/** Relative to the export's folder, with `/` on every system. */
export function dataFile(table: Table, archive: string, month: string): string {
  return `${table}/archive=${archive}/month=${month}/data.parquet`;
}

/** The files of a table that are there now, of one archive or of all. A sync tool's conflict copies are not among them. */
export function dataFiles(folder: string, table: Table, archive?: string): string[] {
  const archives = archive === undefined ? partitions(join(folder, table), /^archive=([\w.-]+)$/) : [archive];
  return archives
    .flatMap((name) =>
      partitions(join(folder, table, `archive=${name}`), /^month=(\d+-\d\d)$/).map((month) =>
        dataFile(table, name, month),
      ),
    )
    .filter((file) => existsSync(join(folder, file)));
}

function partitions(folder: string, pattern: RegExp): string[] {
  return existsSync(folder)
    ? readdirSync(folder)
        .flatMap((name) => pattern.exec(name)?.[1] ?? [])
        .sort()
    : [];
}
