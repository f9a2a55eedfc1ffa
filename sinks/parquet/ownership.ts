import { join } from 'node:path';
import { UserError } from '../../pipeline/errors.js';
import { type Manifest, manifestFile, readManifests } from './manifest.js';

/** The archive that is about to export. */
export interface Exporter {
  readonly name: string;
  readonly archiveId: string;
  readonly location: string;
  /** Oldest first. */
  readonly runIds: readonly string[];
}

/** What a folder already holds of an archive. */
export interface EarlierExports {
  readonly own: Manifest | undefined;
  /** Names under which this very file exported before it was renamed. */
  readonly formerNames: readonly string[];
  /** Names with the same archive id that may be a copy's, so that their files must stay. */
  readonly copyNames: readonly string[];
  /** The manifest whose selection holds, which outlives a change of name. */
  readonly earlier: Manifest | undefined;
}

const RENAME = 'Give this archive a name of its own, such as { "name": "my-laptop" } in the config file.';

/** Refuses if the name is not this archive's to write under. */
export function earlierExportsOf(folder: string, { name, archiveId, location, runIds }: Exporter): EarlierExports {
  const manifests = readManifests(folder);
  const ourRun = ({ last_run_id }: Manifest): boolean => last_run_id === null || runIds.includes(last_run_id);
  const own = manifests.get(name);
  const path = join(folder, manifestFile(name));
  if (own === null) {
    throw new UserError(
      `${path} is damaged, or is of a later release. Nothing was exported. Update deja-etl, or delete that file and export again.`,
    );
  }
  if (own && (own.archive_id !== archiveId || !ourRun(own))) {
    const owner = own.archive_id === archiveId ? 'a copy of this archive that has made other runs' : 'another archive';
    throw new UserError(
      `In ${folder}, the name "${name}" belongs to ${owner}. Nothing was exported.\n${RENAME}\n` +
        `If this archive replaces that one, delete ${path} and export again.`,
    );
  }

  const related = [...manifests].flatMap(([other, manifest]) =>
    other !== name && manifest?.archive_id === archiveId ? [{ other, manifest }] : [],
  );
  const former = related.filter(({ manifest }) => manifest.location === location && ourRun(manifest));
  const formerNames = former.map(({ other }) => other);
  const namesake = [...manifests.keys()].find(
    (other) => other !== name && other.toLowerCase() === name.toLowerCase() && !formerNames.includes(other),
  );
  if (namesake) {
    throw new UserError(
      `In ${folder}, another archive is named "${namesake}", which is one folder with "${name}" on macOS and Windows. ` +
        `Nothing was exported.\n${RENAME}`,
    );
  }
  return {
    own,
    formerNames,
    copyNames: related.map(({ other }) => other).filter((other) => !formerNames.includes(other)),
    earlier: own ?? (former[0] ?? related[0])?.manifest,
  };
}
