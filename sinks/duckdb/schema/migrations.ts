/**
 * Entry n takes an archive from format n to format n + 1. A released entry never changes: add one.
 * The public views and the search index are derived, and are made anew outside of these.
 *
 * No table has a primary key, since its index makes loads several times slower. Keys are checked before publishing.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE SCHEMA _etl;

  CREATE TABLE _etl.meta (key VARCHAR NOT NULL, value VARCHAR NOT NULL);

  -- "facts" is what merges. The columns before it follow from the facts and the steps.
  CREATE TABLE _etl.sessions (
    session_no INTEGER NOT NULL,
    session_id VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    native_id VARCHAR NOT NULL,
    title VARCHAR,
    opening VARCHAR,
    project_dir VARCHAR,
    project VARCHAR,
    ide VARCHAR,
    agent VARCHAR,
    agent_session_id VARCHAR,
    twin_id VARCHAR,
    model VARCHAR,
    started_at TIMESTAMPTZ,
    updated_at TIMESTAMPTZ,
    entry_count INTEGER NOT NULL,
    facts VARCHAR NOT NULL,
    hidden BOOLEAN NOT NULL,
    run_id VARCHAR NOT NULL
  );

  -- Entries and model calls. Rows arrive by session, so a filter on session_no skips most row groups.
  CREATE TABLE _etl.steps (
    session_no INTEGER NOT NULL,
    entry_id VARCHAR NOT NULL,
    alias VARCHAR,
    place INTEGER NOT NULL,
    seq INTEGER,
    turn INTEGER NOT NULL,
    occurred_at TIMESTAMPTZ,
    logged_ms DOUBLE,
    kind VARCHAR NOT NULL,
    text VARCHAR USING COMPRESSION zstd,
    output VARCHAR USING COMPRESSION zstd,
    summary VARCHAR,
    status VARCHAR,
    exit_code BIGINT,
    tool VARCHAR,
    path VARCHAR,
    logged_path VARCHAR,
    diff VARCHAR USING COMPRESSION zstd,
    lines_added INTEGER,
    lines_removed INTEGER,
    subagent VARCHAR,
    generated BOOLEAN NOT NULL,
    truncated BOOLEAN NOT NULL,
    model VARCHAR,
    input_tokens BIGINT,
    output_tokens BIGINT,
    cache_read_tokens BIGINT,
    cache_write_tokens BIGINT,
    cost_usd DOUBLE,
    revision_ms DOUBLE,
    revision_ordinal DOUBLE NOT NULL,
    revision_reader INTEGER NOT NULL,
    revision_size DOUBLE NOT NULL,
    suppliers VARCHAR NOT NULL
  );

  CREATE TABLE _etl.units (
    unit_id VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    path VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    fingerprint VARCHAR,
    session_ids VARCHAR NOT NULL
  );

  CREATE TABLE _etl.problems (
    unit_id VARCHAR NOT NULL,
    path VARCHAR NOT NULL,
    line BIGINT,
    code VARCHAR NOT NULL,
    detail VARCHAR NOT NULL,
    occurrences BIGINT NOT NULL
  );

  CREATE TABLE _etl.unknown_kinds (unit_id VARCHAR NOT NULL, kind VARCHAR NOT NULL, occurrences BIGINT NOT NULL);

  -- Tombstones ("forgotten") and sessions of excluded projects ("excluded").
  CREATE TABLE _etl.barred (session_id VARCHAR NOT NULL, reason VARCHAR NOT NULL);

  CREATE TABLE _etl.runs (
    run_id VARCHAR NOT NULL,
    command VARCHAR NOT NULL,
    started_at TIMESTAMPTZ NOT NULL,
    finished_at TIMESTAMPTZ NOT NULL,
    units_read BIGINT NOT NULL,
    bytes_read BIGINT NOT NULL,
    sessions_added BIGINT NOT NULL,
    sessions_changed BIGINT NOT NULL,
    sessions_erased BIGINT NOT NULL,
    entries_added BIGINT NOT NULL,
    entries_changed BIGINT NOT NULL,
    ignored BIGINT NOT NULL,
    damaged BIGINT NOT NULL
  );
  `,
  `
  -- project_root is the folder that stands for the project: a worktree's main checkout, or an alias's new path.
  ALTER TABLE _etl.sessions ADD COLUMN git_branch VARCHAR;
  ALTER TABLE _etl.sessions ADD COLUMN forked_from VARCHAR;
  ALTER TABLE _etl.sessions ADD COLUMN project_root VARCHAR;
  UPDATE _etl.sessions SET project_root = project_dir;

  ALTER TABLE _etl.steps ADD COLUMN diff_fit VARCHAR;
  ALTER TABLE _etl.steps ADD COLUMN estimated_cost_usd DOUBLE;
  ALTER TABLE _etl.steps ADD COLUMN origin UBIGINT;
  ALTER TABLE _etl.steps ADD COLUMN inherited BOOLEAN DEFAULT false;
  ALTER TABLE _etl.steps ADD COLUMN copy_of VARCHAR;

  -- The work of forgotten and excluded sessions, by its hashed names, so that its copies stay out too.
  CREATE TABLE _etl.withheld_work (
    origin UBIGINT NOT NULL, session_id VARCHAR NOT NULL, inherited BOOLEAN NOT NULL, created_ms DOUBLE
  );

  -- Which entries of "exclude", by their hashes, keep each session out.
  CREATE TABLE _etl.exclude_matches (session_id VARCHAR NOT NULL, entry VARCHAR NOT NULL);

  -- Worktrees are soon removed, and the disk then no longer tells whose they were.
  CREATE TABLE _etl.worktrees (folder VARCHAR NOT NULL, checkout VARCHAR NOT NULL);
  `,
  `
  -- Format 2 knew imported work only by a parent in another source.
  ALTER TABLE _etl.steps ADD COLUMN done_by VARCHAR;
  UPDATE _etl.steps SET done_by = forked_from FROM _etl.sessions
  WHERE steps.session_no = sessions.session_no AND inherited AND NOT starts_with(forked_from, source || ':');

  -- Format 2 took Claude Code's calls for copies of each other if their ids were the same long counter.
  UPDATE _etl.steps SET origin = hash(origin, logged_ms) WHERE origin IN (
    SELECT origin FROM _etl.steps JOIN _etl.sessions USING (session_no)
    WHERE source = 'claude' AND NOT inherited AND status <> 'running'
    GROUP BY origin HAVING count(DISTINCT logged_ms) > 1 AND count(DISTINCT (text, logged_path, output)) > 1);

  ALTER TABLE _etl.steps ADD COLUMN branch VARCHAR;
  ALTER TABLE _etl.steps ADD COLUMN by_person BOOLEAN DEFAULT false;
  ALTER TABLE _etl.steps ADD COLUMN stand_in BOOLEAN DEFAULT false;
  ALTER TABLE _etl.steps ADD COLUMN verdict VARCHAR;
  ALTER TABLE _etl.steps ADD COLUMN error VARCHAR;

  -- All that decides a call's price is stored, since the logs will be deleted and the prices may be corrected.
  ALTER TABLE _etl.steps ADD COLUMN cache_write_1h_tokens BIGINT;
  ALTER TABLE _etl.steps ADD COLUMN speed VARCHAR;
  ALTER TABLE _etl.steps ADD COLUMN seller VARCHAR;
  ALTER TABLE _etl.steps ADD COLUMN summed_calls BIGINT;
  -- These sources log each call. That matters only for a prompt that is longer than some model's usual limit.
  UPDATE _etl.steps SET summed_calls = 1 FROM _etl.sessions
  WHERE steps.session_no = sessions.session_no AND source NOT IN ('copilot', 'cline')
    AND input_tokens::HUGEINT + coalesce(cache_read_tokens, 0) + coalesce(cache_write_tokens, 0) > 200000;

  ALTER TABLE _etl.sessions ADD COLUMN prompts_only BOOLEAN DEFAULT false;

  DELETE FROM _etl.meta WHERE key IN ('sources', 'aliases_id');
  `,
];
