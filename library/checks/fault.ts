/** Something that is wrong, in whole sentences. */
export interface Fault {
  readonly code: string;
  readonly problem: string;
  readonly remedy: string;
}

/** Makes a whole command line, for the archive in question, of a command and its quoted arguments. */
export type Suggest = (command: string) => string;

/** An entry of the config file that does nothing, as after a slip of the keys. */
export interface UnmatchedEntry {
  readonly key: 'exclude' | 'noRecall' | 'projectAliases';
  readonly entry: string;
}

export function describeUnmatched({ key, entry }: UnmatchedEntry): string {
  return `"${entry}" under "${key}" in the config file matches no session.`;
}
