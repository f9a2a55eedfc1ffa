export const SQL_EXAMPLES = [
  'sql "SELECT project, count(*) AS sessions FROM sessions GROUP BY ALL ORDER BY 2 DESC"',
  'sql "SELECT model, sum(estimated_cost_usd) FROM usage GROUP BY ALL ORDER BY 2 DESC"',
  `sql "SELECT command, exit_code FROM commands WHERE outcome = 'failed' LIMIT 10"`,
] as const;
