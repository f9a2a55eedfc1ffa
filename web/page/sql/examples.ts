/** One query whose rows open transcripts, and the recipes of docs/sql.md. A test keeps those the same. */
export const EXAMPLES: Readonly<Record<string, string>> = {
  'Latest failed commands': `SELECT occurred_at, project, command, exit_code, entry_id
FROM commands WHERE outcome = 'failed' ORDER BY occurred_at DESC LIMIT 100;`,
  'Estimated cost per project': `SELECT project, round(sum(estimated_cost_usd), 2) AS estimated_usd, count(DISTINCT session_id) AS sessions
FROM usage GROUP BY project ORDER BY estimated_usd DESC;`,
  'Commands that fail most': `SELECT command, count(*) FILTER (outcome = 'failed') AS failures, count(*) AS runs
FROM commands GROUP BY command HAVING failures > 0 ORDER BY failures DESC LIMIT 10;`,
  'Most edited files': `SELECT project, path, count(*) AS edits, sum(lines_added) AS added, sum(lines_removed) AS removed
FROM edits GROUP BY ALL ORDER BY edits DESC LIMIT 10;`,
  'The dearest prompts': `SELECT text, round(sum(estimated_cost_usd), 3) AS estimated_usd
FROM entries JOIN usage USING (session_id, turn)
WHERE kind = 'prompt' GROUP BY entry_id, text ORDER BY estimated_usd DESC LIMIT 10;`,
};
