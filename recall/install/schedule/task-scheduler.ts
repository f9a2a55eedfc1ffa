import { join } from 'node:path';
import { UserError } from '../../../pipeline/errors.js';
import { installFolder } from '../folder.js';
import { NOTICE } from '../own-file.js';
import { DESCRIPTION, type Job, jobWords, TIME } from './job.js';
import { type Commands, type Scheduler, setupByCommands, xmlText } from './scheduler.js';

const TASK = 'deja-etl nightly';
const LOG = 'schedule.log';
/** Gives a program a console that has no window. It does not pass on the exit code, so that is logged. */
const CONSOLE_HOST = '%SystemRoot%\\System32\\conhost.exe';

export const taskScheduler: Scheduler = {
  name: 'Task Scheduler',
  program: 'schtasks',
  note: `A missed run is made up once you are logged in. Its messages go to %APPDATA%\\deja-etl\\${LOG}`,
  setupOf(job, env) {
    const script = { path: join(installFolder(env), 'schedule.mjs'), content: startScript(job) };
    const task = { path: join(installFolder(env), 'schedule.xml'), content: taskXml(job.launch.node, script.path) };
    const commands: Commands = {
      check: ['schtasks', '/Query', '/TN', TASK],
      add: [['schtasks', '/Create', '/TN', TASK, '/XML', task.path, '/F']],
      remove: ['schtasks', '/Delete', '/TN', TASK, '/F'],
    };
    return setupByCommands([script, task], commands, env);
  },
};

/** A task cannot set variables, and rewrites `%NAME%` in its arguments. So it starts a script that holds both. */
function startScript(job: Job): string {
  return `// ${NOTICE}
import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';

const [node, ...args] = ${JSON.stringify(jobWords(job), null, 2)};
const variables = ${JSON.stringify(job.variables, null, 2)};
const options = { env: { ...process.env, ...variables }, stdio: ['ignore', 'inherit', 'pipe'], windowsHide: true };
const { status, stderr, error } = spawnSync(node, args, options);
process.exitCode = status ?? 2;
if (status !== 0 || stderr.length > 0) {
  const heading = new Date().toISOString() + ' exit code ' + process.exitCode;
  appendFileSync(new URL('${LOG}', import.meta.url), heading + '\\n' + (error ? error.message + '\\n' : stderr));
}
`;
}

function taskXml(node: string, script: string): string {
  const unsafe = [node, script].find((path) => /%.*%/.test(path));
  if (unsafe) throw new UserError(`A task cannot name ${unsafe}: Task Scheduler rewrites %NAME%. Use another path.`);
  // There is no XML declaration, since schtasks refuses one that names UTF-8.
  return `<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <!-- ${NOTICE} -->
  <RegistrationInfo><Description>${DESCRIPTION}</Description></RegistrationInfo>
  <Triggers>
    <CalendarTrigger>
      <StartBoundary>2020-01-01T${TIME}:00</StartBoundary>
      <ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>
    </CalendarTrigger>
  </Triggers>
  <Settings>
    <StartWhenAvailable>true</StartWhenAvailable>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
  </Settings>
  <Actions>
    <Exec>
      <Command>${CONSOLE_HOST}</Command>
      <Arguments>--headless "${xmlText(node)}" "${xmlText(script)}"</Arguments>
    </Exec>
  </Actions>
</Task>
`;
}
