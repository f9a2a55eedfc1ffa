import { OUTCOME_SQL } from '../../../pipeline/outcome.js';

/** What our own queries read, so that none of them repeats which rows count. */
export const PRIVATE_VIEWS = `
  -- The sessions that people see: not a chat that its agent's session repeats, and not one without entries.
  CREATE OR REPLACE VIEW _etl.shown_sessions AS FROM _etl.sessions WHERE NOT hidden AND entry_count > 0;

  -- The steps that each session did itself, a hidden chat's included. It has no join, so a session is quick to fetch.
  CREATE OR REPLACE VIEW _etl.own_steps AS SELECT *, ${OUTCOME_SQL} AS outcome FROM _etl.steps WHERE copy_of IS NULL;

  -- The steps that count, with the columns that name their session and its project.
  CREATE OR REPLACE VIEW _etl.shown_steps AS
    SELECT own_steps.*, session_id, source, project, project_dir, project_root
    FROM _etl.own_steps JOIN _etl.sessions USING (session_no) WHERE NOT hidden;`;
