import { join } from 'node:path';
import { NOTICE } from '../own-file.js';
import { HOUR, type Job, jobWords, MINUTE } from './job.js';
import { type Commands, type Scheduler, setupByCommands, xmlText } from './scheduler.js';

const LABEL = 'local.deja-etl';
const LOG = 'Library/Logs/deja-etl.log';

export const launchd: Scheduler = {
  name: 'launchd',
  program: 'launchctl',
  note: `It also runs now and at each login, and makes up a run that was missed in sleep. Its messages go to ~/${LOG}`,
  setupOf(job, env) {
    const path = join(env.home, 'Library', 'LaunchAgents', `${LABEL}.plist`);
    const domain = `gui/${process.getuid?.()}`;
    const commands: Commands = {
      check: ['launchctl', 'print', `${domain}/${LABEL}`],
      add: [['launchctl', 'bootstrap', domain, path]],
      remove: ['launchctl', 'bootout', `${domain}/${LABEL}`],
      removesFirst: true,
    };
    return setupByCommands([{ path, content: propertyList(job, join(env.home, LOG)) }], commands, env);
  },
};

function propertyList(job: Job, log: string): string {
  const string = (text: string): string => `<string>${xmlText(text)}</string>`;
  const words = jobWords(job).map((word) => `\n    ${string(word)}`);
  const variables = Object.entries(job.variables).map(([name, value]) => `\n    <key>${name}</key>${string(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!-- ${NOTICE} -->
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key>
  <array>${words.join('')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>${variables.join('')}
  </dict>
  <key>StartCalendarInterval</key>
  <dict>
    <key>Hour</key><integer>${HOUR}</integer>
    <key>Minute</key><integer>${MINUTE}</integer>
  </dict>
  <key>RunAtLoad</key><true/>
  <key>Nice</key><integer>10</integer>
  <key>StandardErrorPath</key>${string(log)}
</dict>
</plist>
`;
}
