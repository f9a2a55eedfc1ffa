/** What a command took in. */
export interface Intake {
  /** Logs, session folders and other units that were opened. */
  readonly units_read: number;
  readonly bytes_read: number;
  /** Records that hold no history, or are of an unknown kind. */
  readonly ignored: number;
  /** Lines, records and files that could not be read. */
  readonly damaged: number;
}

export interface Changes {
  readonly sessions_added: number;
  readonly sessions_changed: number;
  readonly sessions_erased: number;
  readonly entries_added: number;
  readonly entries_changed: number;
}

/** What a command did to the archive. The `runs` view has its counts. */
export interface Revised extends Changes, Intake {
  /** Null when nothing differed, and the archive was left alone. */
  readonly run_id: string | null;
  /** Sessions that were archived earlier, and have now turned out to belong to an excluded project. */
  readonly excluded_but_archived: readonly string[];
  /** Sessions that were not archived since they worked in an excluded project, or may belong to one. */
  readonly left_out: readonly string[];
}

export const NO_INTAKE: Intake = { units_read: 0, bytes_read: 0, ignored: 0, damaged: 0 };

export const UNCHANGED: Revised = {
  run_id: null,
  excluded_but_archived: [],
  left_out: [],
  ...NO_INTAKE,
  sessions_added: 0,
  sessions_changed: 0,
  sessions_erased: 0,
  entries_added: 0,
  entries_changed: 0,
};
