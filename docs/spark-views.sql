-- The public views over an export folder, for Spark 4. A session that several archives hold counts once.
-- spark-sql --define export=/team/history -i spark-views.sql

-- Else an archive named 007 becomes the number 7.
SET spark.sql.sources.partitionColumnTypeInference.enabled = false;

-- The columns are spelt out, because the files of earlier releases lack some.
CREATE OR REPLACE TEMPORARY VIEW exported_sessions (
  session_id STRING, source STRING, native_id STRING, title STRING, project_dir STRING, project STRING, ide STRING,
  agent STRING, agent_session_id STRING, model STRING, started_at TIMESTAMP, updated_at TIMESTAMP, opening STRING,
  git_branch STRING, forked_from STRING, project_root STRING, prompts_only BOOLEAN, archive STRING, month STRING
) USING parquet OPTIONS (path '${export}/sessions', pathGlobFilter 'data.parquet');

CREATE OR REPLACE TEMPORARY VIEW exported_entries (
  entry_id STRING, session_id STRING, source STRING, project STRING, seq INT, turn INT, occurred_at TIMESTAMP,
  time_is_exact BOOLEAN, kind STRING, text STRING, output STRING, status STRING, exit_code BIGINT, tool STRING,
  path STRING, diff STRING, subagent STRING, generated BOOLEAN, truncated BOOLEAN, removed_at_source BOOLEAN,
  summary STRING, lines_added INT, lines_removed INT, git_branch STRING, outcome STRING, error STRING,
  by_person BOOLEAN, archive STRING, month STRING
) USING parquet OPTIONS (path '${export}/entries', pathGlobFilter 'data.parquet');

CREATE OR REPLACE TEMPORARY VIEW exported_usage (
  session_id STRING, source STRING, project STRING, turn INT, subagent STRING, occurred_at TIMESTAMP, model STRING,
  input_tokens BIGINT, output_tokens BIGINT, cache_read_tokens BIGINT, cache_write_tokens BIGINT, cost_usd DOUBLE,
  estimated_cost_usd DOUBLE, git_branch STRING, cache_write_1h_tokens BIGINT, summed_calls BIGINT,
  archive STRING, month STRING
) USING parquet OPTIONS (path '${export}/usage', pathGlobFilter 'data.parquet');

CREATE OR REPLACE TEMPORARY VIEW fullest_copies AS
SELECT session_id, archive, month
FROM (
  SELECT session_id, archive, month, row_number() OVER (
    PARTITION BY session_id
    ORDER BY sum(entries) DESC, coalesce(max(updated_at), max(called_at)) DESC NULLS LAST, archive, month
  ) AS place
  FROM (
    SELECT session_id, archive, month, 1 AS entries, NULL AS updated_at, NULL AS called_at FROM exported_entries
    UNION ALL SELECT session_id, archive, month, 0, updated_at, NULL FROM exported_sessions
    UNION ALL SELECT session_id, archive, month, 0, NULL, occurred_at FROM exported_usage
  )
  GROUP BY session_id, archive, month
)
WHERE place = 1;

CREATE OR REPLACE TEMPORARY VIEW sessions AS
SELECT * EXCEPT (project_root, prompts_only, month), coalesce(project_root, project_dir) AS project_root,
  coalesce(prompts_only, false) AS prompts_only
FROM exported_sessions LEFT SEMI JOIN fullest_copies USING (session_id, archive, month);

CREATE OR REPLACE TEMPORARY VIEW entries AS
SELECT * EXCEPT (outcome, by_person, month), coalesce(by_person, false) AS by_person,
  coalesce(outcome, CASE WHEN kind = 'command' THEN
    CASE WHEN status = 'refused' THEN 'unknown' WHEN status = 'failed' OR exit_code <> 0 THEN 'failed'
      WHEN exit_code = 0 OR status = 'completed' THEN 'passed' ELSE 'unknown' END END) AS outcome
FROM exported_entries LEFT SEMI JOIN fullest_copies USING (session_id, archive, month);

CREATE OR REPLACE TEMPORARY VIEW usage AS
SELECT * EXCEPT (estimated_cost_usd, month), coalesce(estimated_cost_usd, cost_usd) AS estimated_cost_usd
FROM exported_usage LEFT SEMI JOIN fullest_copies USING (session_id, archive, month);

CREATE OR REPLACE TEMPORARY VIEW messages AS
SELECT entry_id, session_id, source, project, seq, turn, occurred_at, time_is_exact,
  CASE WHEN kind IN ('prompt', 'reply') THEN 'user' ELSE 'assistant' END AS role, text, generated, archive
FROM entries WHERE kind IN ('prompt', 'reply', 'answer', 'result', 'question');

CREATE OR REPLACE TEMPORARY VIEW commands AS
SELECT entry_id, session_id, source, project, seq, turn, occurred_at, time_is_exact,
  text AS command, status, exit_code, output, outcome, error, by_person, archive
FROM entries WHERE kind = 'command';

CREATE OR REPLACE TEMPORARY VIEW edits AS
SELECT entry_id, session_id, source, project, seq, turn, occurred_at, time_is_exact,
  path, diff, lines_added, lines_removed, archive
FROM entries WHERE kind = 'edit' AND coalesce(status, 'completed') = 'completed';

CREATE OR REPLACE TEMPORARY VIEW proposed_edits AS
SELECT entry_id, session_id, source, project, seq, turn, occurred_at, time_is_exact,
  path, diff, lines_added, lines_removed, archive
FROM entries WHERE kind = 'proposal';

CREATE OR REPLACE TEMPORARY VIEW file_views AS
SELECT entry_id, session_id, source, project, seq, turn, occurred_at, time_is_exact, path, archive
FROM entries WHERE kind = 'file_view';

CREATE OR REPLACE TEMPORARY VIEW commits AS
SELECT entry_id, session_id, source, project, seq, turn, occurred_at, time_is_exact,
  hash AS commit, coalesce(printed_branch, git_branch) AS git_branch, subject, archive
FROM (
  SELECT *, regexp_extract(line, r'^(?:\[[^\]]+ )?([0-9a-f]{7,64})\]? (.*)', 1) AS hash,
    regexp_extract(line, r'^(?:\[[^\]]+ )?([0-9a-f]{7,64})\]? (.*)', 2) AS subject,
    nullif(regexp_extract(line, r'^\[(\S+)(?: \([^)]*\))? [0-9a-f]+\]', 1), '') AS printed_branch
  FROM (
    SELECT *, explode(array_distinct(
      regexp_extract_all(output, r'(?m)^(\[[^\r\n\]]+ [0-9a-f]{7,64}\]|[0-9a-f]{7,64}) [^\r\n]*', 0))) AS line
    FROM entries WHERE kind = 'command' AND NOT by_person AND regexp_like(text,
      r'(^|[\s\x3b&|(/\\]|c ["\x27])git\b[^\n|\x3b&]*\s(commit|ci|cherry-pick|revert|rebase|merge)\b')))
WHERE left(line, 1) = '[' OR (regexp_like(text, r'\scommit\b[^\n|\x3b&]*\s(-[a-z]*q|--quiet)') AND contains(
  chr(10) || translate(text, chr(34) || chr(39), chr(10) || chr(10)) || chr(10),
  chr(10) || translate(subject, chr(34) || chr(39), chr(10) || chr(10)) || chr(10)));
