import type { Claim, Facts } from '../model.js';

/** Every folder that a session is known to have worked in, its project's first. */
export function foldersOf({ projectDir, otherFolders }: Facts): string[] {
  return [...(projectDir ? [projectDir.value] : []), ...(otherFolders?.value ?? [])];
}

/** Adds to the folders that a session worked in. Whatever order they are learnt in, the facts come out the same. */
export function withFolders(facts: Facts, folders: Iterable<string | null>): Facts {
  const { otherFolders, ...rest } = facts;
  const others = new Set(otherFolders?.value);
  for (const folder of folders) if (folder !== null) others.add(folder.toWellFormed());
  if (facts.projectDir) others.delete(facts.projectDir.value);
  const claim: Claim<readonly string[]> = { value: [...others].sort(), rank: [] };
  return others.size === 0 ? rest : { ...rest, otherFolders: claim };
}
