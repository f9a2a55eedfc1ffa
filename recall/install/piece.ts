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
  /** Decides how hook commands are quoted. Defaults to the running platform. */
  readonly platform?: NodeJS.Platform | undefined;
}

/**
 * Our part of one file, as pure functions of the file's text. A missing file is the empty text.
 * Each throws a `UserError` that continues the sentence "<path> …" when the text cannot be edited safely.
 */
export interface Piece {
  readonly name: 'server' | 'command' | 'skill' | 'rules' | 'hooks';
  /** Whether the file's folder exists only to hold it. */
  readonly ownsFolder?: boolean;
  add(text: string, options: InstallOptions): string;
  /** The empty text means that the file can go. */
  remove(text: string): string;
  /** The paths that our entries name, or null when the text has nothing of ours. */
  find(text: string): Partial<Launch>[] | null;
}
