// npm runs this after `npm ci`, before `npm pack`, and when it installs from a git URL. For a global install from git,
// it leaves out the packages that the build needs.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });
if (!existsSync('node_modules/typescript')) run('npm ci --global=false --prefix . --include=dev --ignore-scripts');
run('npm run build');
