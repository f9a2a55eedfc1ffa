import { join } from 'node:path';
import { NOTICE } from '../own-file.js';
import { HOUR, type Job, jobWords, MINUTE } from './job.js';
import {
  type Commands,
  commandError,
  type Scheduler,
  setupByCommands,
  tryCommand,
  type Words,
  xmlText,
} from './scheduler.js';

const LABEL = 'local.deja-etl';
const LOG = 'Library/Logs/deja-etl.log';
/** launchd kills a job that has not ended after 20 seconds. */
const SECONDS_TO_END = 30;
const SECONDS_TO_SETTLE = 10;
const PAUSE_MS = 500;
const BUSY = /\b(?:5|36|37): |input\/output error|in progress/i;

export const launchd: Scheduler = {
  name: 'launchd',
  program: 'launchctl',
  note: `It also runs now and at each login, and makes up a run that was missed in sleep. Its messages go to ~/${LOG}`,
  setupOf(job, env) {
    const path = join(env.home, 'Library', 'LaunchAgents', `${LABEL}.plist`);
    const domain = `gui/${process.getuid?.()}`;
    const bootstrap: Words = ['launchctl', 'bootstrap', domain, path];
    const commands: Commands = {
      check: ['launchctl', 'print', `${domain}/${LABEL}`],
      add: [bootstrap],
      remove: ['launchctl', 'bootout', `${domain}/${LABEL}`],
    };
    const setup = setupByCommands([{ path, content: propertyList(job, join(env.home, LOG)) }], commands, env);
    // `bootout` returns while the job is still ending, and `bootstrap` is refused for some seconds even after that.
    function remove(): void {
      const result = tryCommand(commands.remove, env);
      const seconds = result.ok || BUSY.test(result.errorText) ? SECONDS_TO_END : 0;
      if (patiently(seconds, setup.isActive, (isActive) => isActive)) throw commandError(commands.remove, result);
    }
    function add(): void {
      if (setup.isActive()) remove();
      const result = patiently(
        SECONDS_TO_SETTLE,
        () => tryCommand(bootstrap, env),
        ({ ok, errorText }) => !ok && BUSY.test(errorText),
      );
      if (!result.ok) throw commandError(bootstrap, result);
    }
    return { ...setup, add, remove };
  },
};

/** The first result that is no reason to wait, or else the last. */
function patiently<Result>(seconds: number, attempt: () => Result, mustWait: (result: Result) => boolean): Result {
  for (let waited = 0; ; waited += PAUSE_MS) {
    const result = attempt();
    if (!mustWait(result) || waited >= seconds * 1000) return result;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
  }
}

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
