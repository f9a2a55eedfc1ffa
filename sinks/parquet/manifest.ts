import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { systemCode } from '../../pipeline/errors.js';

export const MANIFEST_FORMAT = 1;
/** Engines skip a folder whose name starts with an underscore. */
export const MANIFESTS = '_manifests';

/** A manifest of the first release names no sources. These are all that it had. */
const FIRST_SOURCES = ['junie', 'jetbrains'];

const WRITTEN = z.object({ rows: z.number(), bytes: z.number(), sha256: z.string() });

const MANIFEST = z.object({
  format: z.literal(MANIFEST_FORMAT),
  archive_id: z.string(),
  /** A hash of the archive's host and path, which tells a renamed archive from a copy of it. */
  location: z.string(),
  last_run_id: z.string().nullable(),
  /** The day of the list prices behind the estimates of cost. A release without estimates wrote none. */
  prices_date: z.string().optional(),
  /** An empty list means all. */
  selection: z.object({
    projects: z.array(z.string()),
    sources: z.array(z.string()).default(FIRST_SOURCES),
    content: z.boolean(),
  }),
  /** Only months whose files are known to be whole. `state` changes when any of their rows would. */
  months: z.record(z.string(), z.object({ state: z.string(), sessions: WRITTEN, entries: WRITTEN, usage: WRITTEN })),
});

/** What one archive has written to a folder. */
export type Manifest = z.infer<typeof MANIFEST>;
export type WrittenMonth = Manifest['months'][string];
export type WrittenFile = z.infer<typeof WRITTEN>;
export type Selection = Manifest['selection'];

export function manifestFile(name: string): string {
  return `${MANIFESTS}/${name}.json`;
}

/** By the archive's name. Null stands for one that cannot be read, which must stop only its own archive. */
export function readManifests(folder: string): Map<string, Manifest | null> {
  const files = existsSync(join(folder, MANIFESTS)) ? readdirSync(join(folder, MANIFESTS)).sort() : [];
  const names = files.flatMap((file) => /^(\w[\w.-]*)\.json$/.exec(file)?.[1] ?? []);
  return new Map(names.map((name) => [name, readManifest(join(folder, manifestFile(name)))]));
}

/** Each archive estimates with the prices of its own release. This is the day of the oldest. */
export function oldestPricesDate(folder: string): string | null {
  return [...readManifests(folder).values()].flatMap((manifest) => manifest?.prices_date ?? []).sort()[0] ?? null;
}

function readManifest(path: string): Manifest | null {
  try {
    // The decoder drops a byte order mark.
    return MANIFEST.safeParse(JSON.parse(new TextDecoder().decode(readFileSync(path)))).data ?? null;
  } catch (error) {
    if (error instanceof SyntaxError || systemCode(error) !== undefined) return null;
    throw error;
  }
}

export function manifestText(manifest: Manifest): string {
  // Parsing puts the keys in one order, so an export with nothing new leaves the file alone.
  return `${JSON.stringify(MANIFEST.parse(manifest), null, 2)}\n`;
}
