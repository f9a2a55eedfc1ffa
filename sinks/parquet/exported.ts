/** What `export --json` prints. */
export interface ExportResult {
  readonly folder: string;
  /** The archive's name in the folder. */
  readonly name: string;
  /** The selection in force. An empty list means all. */
  readonly projects: readonly string[];
  readonly sources: readonly string[];
  readonly content: boolean;
  /** The rows that the folder now holds of this archive. */
  readonly rows: { readonly sessions: number; readonly entries: number; readonly usage: number };
  readonly months_written: readonly string[];
  readonly months_unchanged: number;
  readonly files_removed: number;
  /** Names in the folder under which a copy of this archive exported, or it did from another place. Their files stay. */
  readonly other_names: readonly string[];
}
