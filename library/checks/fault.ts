/** Something that is wrong, in whole sentences. */
export interface Fault {
  readonly code: string;
  readonly problem: string;
  readonly remedy: string;
}

/** Makes a whole command line, for the archive in question, of a command and its quoted arguments. */
export type Suggest = (command: string) => string;
