// How git tells of a commit that it has made. docs/spark-views.sql has the same patterns, which is why they spell
// a quote and a semicolon by their codes.

/** A line that runs git to make a commit. Any other may only be quoting an old log. */
const COMMITTING = String.raw`(^|[\s\x3b&|(/\\]|c ["\x27])git\b[^\n|\x3b&]*\s(commit|ci|cherry-pick|revert|rebase|merge)\b`;
const QUIET = String.raw`\scommit\b[^\n|\x3b&]*\s(-[a-z]*q|--quiet)`;
/** `[main 1a2b3c4] Subject`, or a line of `git log --oneline`. */
const LINE = String.raw`(?m)^(\[[^\r\n\]]+ [0-9a-f]{7,64}\]|[0-9a-f]{7,64}) [^\r\n]*`;
const PARTS = String.raw`^(?:\[[^\]]+ )?([0-9a-f]{7,64})\]? (.*)`;
/** A detached head has two words there, in any language. */
const BRANCH = String.raw`^\[(\S+)(?: \([^)]*\))? [0-9a-f]+\]`;

/** Puts a message that was quoted on lines of its own. */
const unquoted = (text: string): string =>
  `chr(10) || translate(${text}, chr(34) || chr(39), chr(10) || chr(10)) || chr(10)`;

/**
 * What follows FROM: the columns of these entries, with `hash`, `subject` and `printed_branch`, for each commit.
 * A quiet commit prints nothing, so it counts where the same command then lists a commit with the message that it gave.
 */
export const commitLinesOf = (entries: string): string => `(
    SELECT *, regexp_extract(line, '${PARTS}', 1) AS hash, regexp_extract(line, '${PARTS}', 2) AS subject,
      nullif(regexp_extract(line, '${BRANCH}', 1), '') AS printed_branch
    FROM (
      SELECT *, unnest(array_distinct(regexp_extract_all(output, '${LINE}', 0))) AS line
      FROM ${entries} WHERE kind = 'command' AND NOT by_person AND regexp_matches(text, '${COMMITTING}')))
  WHERE starts_with(line, '[') OR (regexp_matches(text, '${QUIET}') AND contains(${unquoted('text')}, ${unquoted('subject')}))`;
