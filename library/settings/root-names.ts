import { sentenceList } from '../../pipeline/lists.js';
import type { SourceName } from '../../sources/registry.js';

/** For each source, folders to read in place of its default: `junieRoots`, `claudeRoots` and so on. */
export type RootLists = { readonly [Key in `${SourceName}Roots`]?: readonly string[] | undefined };

/** The three ways to name the roots of a source. */
export function rootNames(source: string): { flag: string; variable: string; key: keyof RootLists } {
  return {
    flag: `--${source}-root`,
    variable: `DEJA_${source.toUpperCase()}_ROOT`,
    key: `${source}Roots` as keyof RootLists,
  };
}

/** The flags that name such roots, to stand in a sentence. */
export function rootFlags(roots: readonly { readonly source: string }[]): string {
  return sentenceList([...new Set(roots.map(({ source }) => rootNames(source).flag))]);
}
