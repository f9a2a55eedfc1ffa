const NAMES_BRANCH = /(?:^|[;&\n] ?)git (?:switch|checkout|status|commit)\b/;
/** Such a line may be about another checkout. */
const LEAVES = /(?:^|[;&|(\s])(?:cd|pushd|Set-Location)\s|git -C|GIT_DIR|--git-dir/;
const STATED = new RegExp(
  [
    /^(?:Switched to (?:a new |and reset )?branch|Already on) '(\S+)'\r?$/,
    /^On branch (\S+)\r?$/,
    // `git status --short --branch`. A lone word after `##` may be a heading that another command printed.
    /^## (\S{1,200}?)\.\.\.\S/,
    /^\[(\S+) (?:\(root-commit\) )?[\da-f]{7,40}\] /,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

/** The branch that git last named for the folder in which this command began. Codex itself notes it only at the start. */
export function branchAfter(command: string, output: string): string | null {
  if (!NAMES_BRANCH.test(command) || LEAVES.test(command)) return null;
  return [...output.matchAll(STATED)].at(-1)?.slice(1).find(Boolean) ?? null;
}
