/** The recipes of docs/sql.md, which a test compares these with, and one whose rows open transcripts. */
export const EXAMPLES: Readonly<Record<string, string>> = {
  'Latest failed commands': `SELECT occurred_at, project, command, exit_code, entry_id
FROM commands WHERE exit_code <> 0 ORDER BY occurred_at DESC LIMIT 100;`,
};
