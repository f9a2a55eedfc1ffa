// The commits and pull requests of a digest. Each is on the branch that its command names, which in a worktree or after
// `git switch` is not the one that the log gives the step.
import { COMMAND_CHARACTERS, simpleCommandsOf } from '../../pipeline/commands/command-line.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { commitLinesOf } from '../../sinks/duckdb/schema/commit-lines.js';
import { type DigestSteps, type GroupName, groupKey } from './digest-steps.js';
import type { DigestCommit, DigestPullRequest } from './results.js';

export type GroupCommit = DigestCommit & GroupName;
export type GroupPullRequest = DigestPullRequest & GroupName;

const COMMAND = `left(text, ${COMMAND_CHARACTERS}) AS command`;

/**
 * Oldest first. A commit that was amended or rebased counts once, and one in a repository made for a trial not at all.
 * The steps must be those of every branch.
 */
export async function readCommits(db: Database, { steps, parameters }: DigestSteps): Promise<GroupCommit[]> {
  const rows = await db.rowsApart<GroupCommit & { command: string }>(
    `SELECT project, coalesce(printed_branch, branch) AS branch, hash AS commit, subject,
       session_id, entry_id, seq, occurred_at, ${COMMAND}
     FROM ${commitLinesOf(steps)} ORDER BY occurred_at, session_id, seq, instr(output, hash)`,
    parameters,
  );
  const groups = new Map<string, GroupCommit[]>();
  for (const { command, ...made } of rows) {
    const calls = simpleCommandsOf(command).flatMap(({ words }) => (words[0] === 'git' ? [words] : []));
    const uses = (word: string): boolean => calls.some((words) => words.includes(word));
    if (calls.some((words) => words[1] === 'init')) continue;
    const commits = groups.get(groupKey(made)) ?? [];
    groups.set(groupKey(made), commits);
    const former =
      uses('--amend') || uses('rebase') ? commits.findLastIndex(({ subject }) => subject === made.subject) : -1;
    const last = commits.at(-1);
    if (former >= 0) commits.splice(former, 1);
    else if (uses('--amend') && last?.session_id === made.session_id && last.entry_id !== made.entry_id) commits.pop();
    commits.push(made);
  }
  return [...groups.values()].flat();
}

const OPENS = String.raw`\b(gh|glab)\b.*\b(pr|mr) +create\b`;
const OPENING_TOOL = '(?i)create_?(pull|merge)_?request$';
const ADDRESS = String.raw`https?://[\w.:/-]+/(pull|merge_requests)/\d+`;

interface OpeningStep extends Omit<GroupPullRequest, 'url' | 'title'> {
  readonly kind: string;
  readonly command: string;
  readonly urls: string[];
}

/** Those that were opened with `gh`, `glab` or an MCP tool, oldest first. */
export async function readPullRequests(db: Database, { steps, parameters }: DigestSteps): Promise<GroupPullRequest[]> {
  // A scan for each kind, with conditions on one column each, unpacks output only where such a step is.
  const rows = await db.rowsApart<OpeningStep>(
    `SELECT project, branch, session_id, entry_id, seq, occurred_at, kind, ${COMMAND},
       CASE WHEN NOT contains(output, 'already exists') THEN regexp_extract_all(output, $address) ELSE [] END AS urls
     FROM (FROM ${steps} WHERE kind = 'command' AND regexp_matches(text, $opens)
       UNION ALL FROM ${steps} WHERE kind = 'tool' AND regexp_matches(tool, $tool) AND text IS NOT NULL)
     ORDER BY occurred_at, session_id, seq`,
    { ...parameters, opens: OPENS, tool: OPENING_TOOL, address: ADDRESS },
  );
  const opened = new Map<string, GroupPullRequest>();
  for (const { kind, command, urls, ...step } of rows) {
    const requests = kind === 'tool' ? [requestOfTool(command)] : requestsOfCommand(command);
    // A command prints the address last, and a tool's answer goes on to quote the description.
    const addresses = kind === 'tool' ? urls : [...new Set(urls)].slice(-requests.length);
    for (const [n, { title, head }] of requests.entries()) {
      const url = addresses[n];
      if (url && !opened.has(url))
        opened.set(url, { ...step, branch: head?.replace(/^.*:/, '') ?? step.branch, url, title });
    }
  }
  return [...opened.values()];
}

type Request = Readonly<Record<'title' | 'head', string | null>>;

function requestsOfCommand(line: string): Request[] {
  // `gh` also counts inside `url=$(gh pr create …)`.
  return simpleCommandsOf(line.replace(/\b\w+=\$\((?=gh |glab )/g, ''))
    .filter(({ words }) => /^(?:gh|glab)$/.test(words[0] ?? '') && words.includes('create'))
    .map(({ words }) => ({
      title: flagValue(words, '--title', '-t'),
      head: flagValue(words, ...(words[0] === 'gh' ? ['--head', '-H'] : ['--source-branch', '-s'])),
    }));
}

/** Null where the shell supplied the value. */
function flagValue(words: readonly string[], ...flags: string[]): string | null {
  const [value] = words.flatMap((word, at) =>
    flags.flatMap((flag) =>
      word === flag ? (words[at + 1] ?? []) : word.startsWith(`${flag}=`) ? word.slice(flag.length + 1) : [],
    ),
  );
  return !value || /^\$[({A-Za-z_]/.test(value) ? null : value.replace(/\\(["`$\\])/g, '$1');
}

/** A tool's input is stored with a line for each argument. */
function requestOfTool(input: string): Request {
  return {
    title: /^title: (.+)/m.exec(input)?.[1] ?? null,
    head: /^(?:head|source_branch): (\S+)$/m.exec(input)?.[1] ?? null,
  };
}
