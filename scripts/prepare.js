// npm runs this after `npm ci`, before `npm pack`, and when it installs from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });
const HERE = '--global=false --prefix . --include=dev --ignore-scripts';

// For a global install from git, npm leaves out the packages that the build needs.
if (!existsSync('node_modules/typescript')) run(`npm ci ${HERE}`);

// On a Node before 20.19 or 22.12, it leaves out Rolldown's compiled part, although that runs there.
await import('rolldown').catch(() => {
  const { optionalDependencies, version } = JSON.parse(readFileSync('node_modules/rolldown/package.json', 'utf8'));
  const parts = Object.keys(optionalDependencies).filter((name) =>
    name.includes(`-${process.platform}-${process.arch}`),
  );
  run(`npm install ${HERE} --no-save --force ${parts.map((name) => `${name}@${version}`).join(' ')}`);
});

run('npm run build');
