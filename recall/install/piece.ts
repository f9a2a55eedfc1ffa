/** How an agent starts us. Every path is absolute: an IDE started from the desktop has no shell's `PATH`. */
export interface Launch {
  readonly node: string;
  readonly bin: string;
  readonly archive: string;
  readonly config?: string | undefined;
}

export interface InstallOptions {
  readonly launch: Launch;
  /** Replace what another program keeps under our name. */
  readonly force?: boolean | undefined;
}

/** Why a piece that is in place does not work as it should. */
export interface Flaw {
  readonly code: 'outdated' | 'not-strict-json' | 'unapproved';
  /** Continues the sentence "<path> …". */
  readonly problem: string;
  /** What the person must do. Without it, another `install` mends the flaw. */
  readonly remedy?: string;
}

/**
 * Our part of one file, as pure functions of the file's text. A missing file is the empty text.
 * Each throws a `UserError` that continues the sentence "<path> …" when the text cannot be edited safely.
 */
export interface Piece {
  readonly name: 'server' | 'command' | 'skill' | 'rules' | 'hooks' | 'job' | 'launcher';
  /** Set if the whole file is ours, or even the folder that holds it. */
  readonly owns?: 'file' | 'folder';
  add(text: string, options: InstallOptions): string;
  /** The empty text means that the file can go. */
  remove(text: string): string;
  /** The paths that our entries name, or null when the text has nothing of ours. */
  find(text: string): Partial<Launch>[] | null;
  /** What a dry run compares: our part alone, however the file is laid out. The rest may hold anyone's secrets. */
  shown(text: string): string;
  /** Asked only of a text that has something of ours. */
  flaws?(text: string): Flaw[];
}

/** A piece, and the file that it belongs in. */
export interface Placement {
  readonly piece: Piece;
  readonly path: string;
  /** `install` repairs what is ours in this file, but adds nothing to it. */
  readonly repairOnly?: boolean;
}
