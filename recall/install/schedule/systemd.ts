import { join } from 'node:path';
import { configFolder } from '../../../sources/system-folders.js';
import { NOTICE } from '../own-file.js';
import { DESCRIPTION, type Job, jobWords, TIME } from './job.js';
import { type Commands, type Scheduler, setupByCommands, tryCommand } from './scheduler.js';

const SERVICE = 'deja-etl.service';
const TIMER = 'deja-etl.timer';
const SYSTEMCTL = ['systemctl', '--user'] as const;

const TIMER_UNIT = `# ${NOTICE}
[Unit]
Description=${DESCRIPTION} every night

[Timer]
OnCalendar=*-*-* ${TIME}
Persistent=true

[Install]
WantedBy=timers.target
`;

export const systemd: Scheduler = {
  name: 'systemd',
  program: 'systemctl',
  note: `A missed run is made up after sleep or at the next login. To read its messages: journalctl --user -u ${SERVICE}`,
  isRunning: (env) => tryCommand([...SYSTEMCTL, 'show-environment'], env).ok,
  setupOf(job, env) {
    const folder = join(configFolder(env), 'systemd', 'user');
    const service = { path: join(folder, SERVICE), content: serviceUnit(job) };
    const timer = { path: join(folder, TIMER), content: TIMER_UNIT };
    const commands: Commands = {
      check: [...SYSTEMCTL, 'is-enabled', TIMER],
      // By path: systemd does not look in this folder if only the shell has XDG_CONFIG_HOME.
      add: [
        [...SYSTEMCTL, 'link', service.path],
        [...SYSTEMCTL, 'daemon-reload'],
        [...SYSTEMCTL, 'enable', '--now', timer.path],
      ],
      remove: [...SYSTEMCTL, 'disable', '--now', TIMER, SERVICE],
    };
    return setupByCommands([service, timer], commands, env);
  },
};

function serviceUnit(job: Job): string {
  const variables = Object.entries(job.variables).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}\n`);
  // systemd takes these characters in an argument, but not in the path of the program.
  const words = [...(/["'\\$]/.test(job.launch.node) ? ['/usr/bin/env'] : []), ...jobWords(job)];
  return `# ${NOTICE}
[Unit]
Description=${DESCRIPTION}

[Service]
Type=oneshot
${variables.join('')}ExecStart=${words.map((word) => quoted(word.replace(/\$/g, '$&$&'))).join(' ')}
Nice=10
`;
}

/** As systemd.syntax(7) has it. `%` starts a specifier everywhere; `$` starts a variable only in a command. */
function quoted(text: string): string {
  return /^[\w/.=-]+$/.test(text) ? text : `"${text.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`;
}
