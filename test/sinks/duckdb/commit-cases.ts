/** A command, what it printed, and the hash, branch and subject of each commit that it made. */
export const COMMIT_CASES: [string, string, (string | null)[][]][] = [
  ['git commit -am "Add VAT"', '[tax 1a2b3c4] Add VAT\r\n 1 file changed', [['1a2b3c4', 'tax', 'Add VAT']]],
  [
    'git -C "my shop" commit -m x',
    'ok\n[main (root-commit) 2a2b3c4d] [ui 1234567] x',
    [['2a2b3c4d', 'main', '[ui 1234567] x']],
  ],
  ['git add . && git rebase --continue', '[detached HEAD 3a2b3c4] Round', [['3a2b3c4', null, 'Round']]],
  [
    'git cherry-pick a b',
    '[a/b 4a2b3c4] One\n[a/b 5a2b3c4] Two',
    [
      ['4a2b3c4', 'a/b', 'One'],
      ['5a2b3c4', 'a/b', 'Two'],
    ],
  ],
  [
    `git commit -qm "Don't round"; git log --oneline`,
    "6a2b3c4 Don't round\n7a2b3c4 round up",
    [['6a2b3c4', null, "Don't round"]],
  ],
  ['git commit -m "Once"; git log --oneline', '[tax 8a2b3c4] Once\n8a2b3c4 Once', [['8a2b3c4', 'tax', 'Once']]],
  ['git commit -q -m "Add VAT rates"; git log --oneline', 'nothing to commit\n1a2b3c4 Add VAT', []],
  ['cat notes.txt', '[main 9999999] Only quoted', []],
  ['grep -A1 "git commit" notes.txt', 'git commit\n[main 9999999] Only quoted', []],
];
