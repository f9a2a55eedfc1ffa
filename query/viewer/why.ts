// The viewer is in no repository, as a command is, so it looks for the one that has the target.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { UserError } from '../../pipeline/errors.js';
import { below, isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { absolutePath } from '../../pipeline/paths/typed-paths.js';
import { filterSql } from '../filter.js';
import { linesNamed } from '../sessions/file-match.js';
import { readToRoot } from '../sessions/project-paths.js';
import type { Whereabouts } from '../why/folder.js';
import { rootOf } from '../why/repository.js';
import type { WhyResult } from '../why/results.js';
import { NotHereError } from '../why/target.js';
import { findWhy } from '../why/why.js';

/** Where to look besides the archive's projects. `Whereabouts.repo`, if given, is the only place. */
export interface Leads {
  /** The folder of the session that the target was seen in. */
  readonly hint?: string | undefined;
  /** Folders that the person named before, latest first. */
  readonly known?: readonly string[] | undefined;
}

export type WhyAnswer = {
  /** The folder that answered. Null for the demo's repository, and where none has the target. */
  readonly repository: string | null;
  /** The folders on this machine that could be named instead. */
  readonly folders: readonly string[];
} & ({ readonly result: WhyResult } | { readonly problem: string });

interface Checkout {
  readonly name: string | null;
  readonly root: string;
  readonly is_chosen: boolean;
}

/** A hash means the same in every repository, unlike `HEAD` or a file's name. */
const HASHES = /^(?:[\da-f]{7,64}(?:[~^]\d*)*(?:\.{2,3}|$)){1,2}$/i;
const FOLDERS_NAMED = 3;

export async function locateWhy(where: Whereabouts, typed: string, leads: Leads, limit: number): Promise<WhyAnswer> {
  const { target, own, all } = await placeTarget(where, typed.trim());
  const known = (leads.known ?? []).map((folder) => absolutePath(folder));
  const others = present([process.cwd(), ...all.map(({ root }) => root)]);
  const folders = where.isDemo ? [] : present([...known, ...others]);
  const ask = async (folder: string | undefined): Promise<WhyAnswer | NotHereError> => {
    const answer = await findWhy({ ...where, repo: folder }, target, limit).then(
      (result) => ({ result }),
      (error: unknown) => {
        if (!(error instanceof UserError)) throw error;
        return error instanceof NotHereError ? error : { problem: error.message };
      },
    );
    return answer instanceof NotHereError ? answer : { ...answer, folders, repository: await topOf(folder) };
  };
  const missing = (problem: string): WhyAnswer => ({ problem, folders, repository: null });

  if (where.repo !== undefined || where.isDemo) {
    const folder = where.repo && absolutePath(where.repo);
    const answer = await ask(folder);
    if (!(answer instanceof NotHereError)) return answer;
    return missing(folder ? answer.fact : `The sample’s repository has no ${target}.`);
  }

  const isNamesake = (folder: string): boolean => own.some(({ name }) => name === basename(folder));
  const tried = present([
    ...(isAbsolute(target) ? [dirname(target)] : []),
    ...(leads.hint ? [leads.hint] : []),
    ...own.map(({ root }) => root),
    ...known,
    ...(own.length === 0 || HASHES.test(target) ? others : others.filter(isNamesake)),
  ]);
  let refused: WhyAnswer | undefined;
  for (const folder of tried) {
    const answer = await ask(folder);
    if (answer instanceof NotHereError) continue;
    if ('result' in answer) return answer;
    refused ??= answer;
  }
  return refused ?? missing(whyMissing(target, own.length > 0 ? own : all));
}

/** Latest first. */
async function readCheckouts({ db, filter }: Whereabouts): Promise<Checkout[]> {
  const { session, parameters } = await filterSql(db, { ...filter, sources: [], branches: [] });
  return db.rows<Checkout>(
    `SELECT project AS name, project_root AS root,
       ${filter.projects.length > 0} AND ${session} AS is_chosen
     FROM _etl.shown_sessions WHERE project_root IS NOT NULL GROUP BY ALL ORDER BY max(updated_at) DESC, root`,
    parameters,
  );
}

/**
 * `own` are the checkouts that the target belongs to, if that is known. Lines of a file in a checkout that is gone, or on
 * another machine, are named from the top of their project.
 */
async function placeTarget(where: Whereabouts, target: string) {
  const all = await readCheckouts(where);
  const asTyped = { target, all, own: all.filter(({ is_chosen }) => is_chosen) };
  const lines = linesNamed(target);
  if (!lines || !isAbsolute(lines.path) || existsSync(lines.path)) return asTyped;
  const atRoot = (await readToRoot(where.db))(lines.path);
  const [nearest] = all
    .map((checkout) => ({ checkout, path: below(checkout.root, atRoot) }))
    .flatMap(({ checkout, path }) => (path ? { checkout, path } : []))
    .sort((a, b) => a.path.length - b.path.length);
  if (!nearest) return asTyped;
  return {
    target: `${nearest.path}:${lines.from}${lines.to === lines.from ? '' : `-${lines.to}`}`,
    all,
    own: [nearest.checkout, ...all.filter(({ name }) => name === nearest.checkout.name)],
  };
}

function present(folders: readonly string[]): string[] {
  return [...new Set(folders)].filter((folder) => existsSync(folder));
}

async function topOf(folder: string | undefined): Promise<string | null> {
  if (folder === undefined) return null;
  return rootOf(folder).then(
    (root) => root ?? folder,
    (error: unknown) => {
      if (error instanceof UserError) return folder;
      throw error;
    },
  );
}

function whyMissing(target: string, checkouts: readonly Checkout[]): string {
  const roots = [...new Set(checkouts.map(({ root }) => root))];
  const gone = roots.filter((root) => !existsSync(root));
  const lacking = `No known repository has ${target}.`;
  if (gone.length === 0) return lacking;
  const list = gone.slice(0, FOLDERS_NAMED).join(', ') + (gone.length > FOLDERS_NAMED ? ' and others' : '');
  return `${lacking} Sessions worked in ${list}, which ${gone.length === 1 ? 'is' : 'are'} not on this machine.`;
}
