import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { SaxesParser } from 'saxes';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { jobAlarm } from '../../../recall/install/schedule/alarm.js';
import { inspectSchedule } from '../../../recall/install/schedule/inspect.js';
import { jobOf, jobWords } from '../../../recall/install/schedule/job.js';
import { chooseScheduler, planSchedule, planUnschedule } from '../../../recall/install/schedule/schedule.js';
import { at, env, files, launch, read, useMachine, write } from './machine.js';

useMachine();

const SERVICE = 'home/.config/systemd/user/deja-etl.service';
const TIMER = 'home/.config/systemd/user/deja-etl.timer';
const AWKWARD = `it's "a" 50% $HOME \\%\\\\ <&> é`;

/** A stand-in for a scheduler's command, which logs its calls. The file `active` is all its state. */
function standIn(program, { check, add, remove }) {
  script(
    program,
    `echo "$*" >> '${at('calls')}'
    case "$*" in
      *${check}*) test -e '${at('active')}';;
      *${add}*) : > '${at('active')}';;
      *${remove}*) /bin/rm '${at('active')}';;
    esac`,
  );
}
const script = (program, body) => fs.chmodSync(write(`bin/${program}`, `#!/bin/sh\n${body}\n`), 0o755);
const SCHEDULERS = {
  systemd: () => standIn('systemctl', { check: 'is-enabled', add: 'enable', remove: 'disable' }),
  cron() {
    const table = `'${at('active')}'`;
    const list = `/bin/cat ${table} 2>/dev/null || { echo 'no crontab for dev' >&2; exit 1; }`;
    script('crontab', `if [ "$1" = -l ]; then ${list}; else /bin/cat > ${table}; fi`);
  },
  launchd() {
    env.platform = 'darwin';
    standIn('launchctl', { check: 'print', add: 'bootstrap', remove: 'bootout' });
  },
  'Task Scheduler'() {
    env.platform = 'win32';
    standIn('schtasks', { check: '/Query', add: '/Create', remove: '/Delete' });
  },
};

const job = () => jobOf(launch, [], env);
const schedule = (force = false) => planSchedule(chooseScheduler(env), job(), env, force).apply();
const unschedule = () => planUnschedule(env)?.apply();
const faults = () => inspectSchedule(env).flatMap(({ faults }) => faults.map(({ code }) => code));
const calls = () => read('calls').trimEnd().split('\n');

function age(name, hours) {
  const time = new Date(Date.now() - hours * 3_600_000);
  fs.utimesSync(at(name), time, time);
}

/** A program at an awkward path, which prints what it was given. Returns what it should print. */
function awkwardJob() {
  const bin = write(
    'v2 50% $a/dist/cli/main.js',
    'console.log(JSON.stringify([process.argv.slice(2), process.env.CODEX_HOME]))',
  );
  Object.assign(launch, { bin, archive: write(`${AWKWARD}/a.duckdb`, '') });
  env.variables.CODEX_HOME = at(AWKWARD);
  return [['run', '--quiet', '--db', launch.archive], at(AWKWARD)];
}

/** The texts of an XML file's leaves, each after its element's name. */
function leaves(name) {
  const found = [];
  const parser = new SaxesParser();
  let text = '';
  parser.on('text', (piece) => (text = piece.trim()));
  parser.on('closetag', (tag) => text && found.push([tag.name, text]));
  parser.write(read(name)).close();
  return found;
}

describe.skipIf(process.platform === 'win32')('the nightly job', () => {
  test.each(Object.keys(SCHEDULERS))('%s: is set up once, checked, repaired and removed', (name) => {
    SCHEDULERS[name]();
    expect(chooseScheduler(env).name).toBe(name);
    expect([schedule(), schedule(), faults()]).toEqual([true, false, []]);
    fs.rmSync(at('active'));
    expect([faults(), schedule(), faults()]).toEqual([['job-missing'], true, []]);
    fs.rmSync(launch.bin);
    env.variables.CODEX_HOME = '/moved';
    expect(faults()).toEqual(['bin-missing', 'variable-missing']);
    Object.assign(launch, { bin: write('v2/dist/cli/main.js', '') });
    expect([schedule(), faults()]).toEqual([true, []]);
    unschedule();
    expect([files(), fs.existsSync(at('active')) ? read('active') : '']).toEqual([{}, '']);
  });

  test('no scheduler is called for a plan, nor where nothing was installed', () => {
    SCHEDULERS.systemd();
    planSchedule(chooseScheduler(env), job(), env);
    expect([inspectSchedule(env), unschedule(), fs.existsSync(at('calls'))]).toEqual([[], undefined, false]);
  });

  test('it carries the variables that move a store or our files, and no other', () => {
    const kept = { JUNIE_HOME: '/j', DEJA_KILO_ROOT: '/k', XDG_DATA_HOME: '/d', OPENCODE_DB: 'other.db' };
    Object.assign(env.variables, kept, { CODEX_HOME: '.', COPILOT_HOME: '', API_KEY: 'secret' });
    expect(job().variables).toEqual({ ...kept, CODEX_HOME: process.cwd() });
    env.variables.CODEX_HOME = '/a\n* * * * * b';
    expect(job).toThrow(/control character/);
  });

  test('a scheduler that refuses, or is not there, leaves no file', () => {
    expect(schedule).toThrow(/crontab is not on the PATH/);
    script('systemctl', 'echo "Failed to connect to bus" >&2; exit 1');
    expect(schedule).toThrow(/systemctl --user link .* failed: Failed to connect to bus/);
    expect(files()).toEqual({});
  });

  test('uninstall stops at a job that stays active, but not at one that is already gone', () => {
    SCHEDULERS.systemd();
    schedule();
    script('systemctl', 'test "$2" != disable');
    expect(unschedule).toThrow(/disable .* failed/);
    expect(files()).toHaveProperty([SERVICE]);
    script('systemctl', 'exit 1');
    expect([unschedule(), files()]).toEqual([true, {}]);
  });

  test('a damaged record is a fault, which a forced install mends', () => {
    SCHEDULERS.systemd();
    schedule();
    write('home/.config/deja-etl/schedule.json', '{}');
    expect(faults()).toEqual(['unreadable']);
    expect(unschedule).toThrow(/install schedule --force/);
    expect([schedule(true), faults()]).toEqual([true, []]);
  });

  describe('systemd', () => {
    beforeEach(SCHEDULERS.systemd);

    test('quotes as its unit files need, and makes up a missed run', () => {
      Object.assign(launch, { node: "/o'b/node", bin: '/a b/main.js', archive: '/5% "$x"\\/a' });
      env.variables.CODEX_HOME = '/5% $x';
      schedule();
      expect(read(SERVICE)).toContain(
        `Environment="CODEX_HOME=/5%% $x"\nExecStart=/usr/bin/env "/o'b/node" "/a b/main.js" run --quiet --db "/5%% \\"$$x\\"\\\\/a"\n`,
      );
      expect(read(TIMER)).toContain('OnCalendar=*-*-* 03:17\nPersistent=true\n');
      expect(calls()).toEqual([
        '--user is-enabled deja-etl.timer',
        `--user link ${at(SERVICE)}`,
        '--user daemon-reload',
        `--user enable --now ${at(TIMER)}`,
      ]);
    });

    test('units written by hand yield only to force, and changed or lost ones are noticed', () => {
      write(SERVICE, '[Service]\n');
      expect(schedule).toThrow(/not written by deja-etl/);
      schedule(true);
      write(SERVICE, read(SERVICE).replace(launch.node, '/gone/node'));
      fs.rmSync(at(TIMER));
      expect(faults()).toEqual(['outdated', 'job-missing']);
    });
  });

  describe('cron', () => {
    beforeEach(SCHEDULERS.cron);

    test('stands in for a systemd that does not answer, and keeps the job when it does', () => {
      script('systemctl', 'exit 1');
      schedule();
      expect(read('active')).toMatch(/^17 \* \* \* \* .* run --quiet --db .*\n$/);
      script('systemctl', 'exit 0');
      expect(chooseScheduler(env).name).toBe('cron');
    });

    test.each([
      ['takes the backslash off %', /\\(%)/g],
      ['also halves two backslashes', /\\([%\\])/g],
      ['leaves the line alone', /(^)/g],
    ])('the line reaches the program whole through a cron that %s', (_, escapes) => {
      const expected = awkwardJob();
      schedule();
      const command = read('active').replace('17 * * * * ', '');
      expect(command.replace(/\\./g, '')).not.toContain('%');
      const printed = execFileSync('/bin/sh', ['-c', command.replace(escapes, '$1')], {
        env: { PATH: process.env.PATH },
      });
      expect([JSON.parse(printed), faults()]).toEqual([expected, []]);
    });

    test("the person's lines keep every byte, and ours its place and its time", () => {
      const [above, below] = ['MAILTO=me\n\n# caf\xe9\r\n', '0 * * * * deja-etl run\n'];
      const table = () => fs.readFileSync(at('active'), 'latin1');
      write('active', Buffer.from(above, 'latin1'));
      schedule();
      write('active', Buffer.from(table().replace('17 * * * *', '@hourly') + below, 'latin1'));
      Object.assign(launch, { archive: at('other.duckdb') });
      schedule();
      expect(table()).toBe(`${above}@hourly ${jobWords(job()).join(' ')} # deja-etl install schedule\n${below}`);
      unschedule();
      expect(table()).toBe(above + below);
    });

    test('the line runs once a day whenever the machine is awake, and again after a failure', () => {
      const [started, checked] = ['home/.config/deja-etl/schedule.started', 'data/history.duckdb.checked'];
      Object.assign(launch, { node: '/bin/echo' });
      write(checked, '');
      schedule();
      const line = read('active').replace('17 * * * * ', '');
      const runs = () => execFileSync('/bin/sh', ['-c', line], { env: { PATH: process.env.PATH } }).length > 0;
      expect([runs(), runs()]).toEqual([true, false]);
      age(started, 23);
      expect(runs()).toBe(false);
      age(started, 24);
      expect([runs(), runs()]).toEqual([true, false]);
      age(checked, 24);
      expect([runs(), runs()]).toEqual([true, true]);
    });

    test('a cron that never starts the job is noticed, even beside runs by hand', () => {
      schedule();
      write('data/history.duckdb.checked', '');
      age('home/.config/deja-etl/schedule.started', 100);
      expect([faults(), jobAlarm(env)]).toEqual([['job-missing'], expect.stringContaining('has stopped')]);
    });

    test('a line for the night alone is out of date, but one that the person made hourly is not', () => {
      schedule();
      const daily = read('active');
      const command = `${jobWords(job()).join(' ')} # deja-etl install schedule\n`;
      write('active', `17 3 * * * ${command}`);
      expect([faults(), schedule(), read('active')]).toEqual([['outdated'], true, daily]);
      write('active', `17 * * * * ${command}`);
      expect([faults(), schedule()]).toEqual([[], false]);
    });

    test('a crontab that cannot be read is not overwritten', () => {
      script('crontab', `if [ "$1" = -l ]; then echo 'Permission denied' >&2; exit 1; fi; : > '${at('active')}'`);
      expect(schedule).toThrow(/crontab -l` failed: Permission denied/);
      expect(fs.existsSync(at('active'))).toBe(false);
    });
  });

  test('launchd gets each word and variable whole, and an earlier job is unloaded first', () => {
    SCHEDULERS.launchd();
    schedule();
    const [args, home] = awkwardJob();
    schedule();
    const strings = leaves('home/Library/LaunchAgents/local.deja-etl.plist').filter(([name]) => name === 'string');
    expect(strings.slice(1, -1).map(([, text]) => text)).toEqual([launch.node, launch.bin, ...args, home]);
    expect(calls().map((call) => call.split(' ')[0])).toEqual([
      'print',
      'print',
      'bootstrap',
      'print',
      'print',
      'bootout',
      'print',
      'bootstrap',
    ]);
  });

  describe('a launchd that is slow to let go', () => {
    const PLIST = 'home/Library/LaunchAgents/local.deja-etl.plist';

    beforeEach(() => {
      const pause = vi.spyOn(Atomics, 'wait').mockReturnValue('timed-out');
      onTestFinished(() => pause.mockRestore());
      env.platform = 'darwin';
      // After a bootout, the job is listed for three more calls, and its label is busy for six.
      write('busy', '0');
      script(
        'launchctl',
        `cd '${at('.')}'; read busy < busy; echo $((busy > 0 ? busy - 1 : 0)) > busy
        case $1 in
          print) test -e active || test $busy -gt 3;;
          bootout) /bin/rm active; echo 6 > busy;;
          bootstrap) case $busy$(/bin/cat "$3") in
            [1-9]* | *refused*) echo 'Bootstrap failed: 5: Input/output error' >&2; exit 5;;
            *) /bin/cat "$3" > active;;
          esac;;
        esac`,
      );
      schedule();
    });

    test('is waited for', () => {
      Object.assign(launch, { archive: at('other.duckdb') });
      expect([schedule(), read('active')]).toEqual([true, expect.stringContaining('other.duckdb')]);
    });

    test('gets the earlier job back if it refuses the new one', () => {
      const earlier = read(PLIST);
      Object.assign(launch, { archive: at('refused.duckdb') });
      expect(schedule).toThrow(/Bootstrap failed: 5.*\n.*The earlier job is still on/);
      expect([read(PLIST), read('active')]).toEqual([earlier, earlier]);
    });
  });

  test('other commands are told of a job that cannot start, or whose archive has long gone unchecked', () => {
    SCHEDULERS.systemd();
    expect(jobAlarm(env)).toBeUndefined();
    write('data/history.duckdb.checked', '');
    age('data/history.duckdb.checked', 100);
    schedule();
    expect(jobAlarm(env)).toBeUndefined();
    age('home/.config/deja-etl/schedule.json', 100);
    expect(jobAlarm(env)).toMatch(/^The nightly run has stopped/);
    age('data/history.duckdb.checked', 30);
    expect(jobAlarm(env)).toBeUndefined();
    fs.rmSync(launch.node);
    expect(jobAlarm(env)).toContain('cannot start: its Node is gone');
  });

  test('Task Scheduler starts a script, which passes each word and variable whole', () => {
    SCHEDULERS['Task Scheduler']();
    const expected = awkwardJob();
    schedule();
    const task = Object.fromEntries(leaves('home/AppData/Roaming/deja-etl/schedule.xml'));
    expect(task.StartWhenAvailable).toBe('true');
    expect(task.Command).toBe('%SystemRoot%\\System32\\conhost.exe');
    const [, node, start] = task.Arguments.match(/^--headless "(.+)" "(.+)"$/);
    expect(JSON.parse(execFileSync(node, [start], { env: {} }))).toEqual(expected);
    fs.writeFileSync(launch.bin, 'console.error("damaged"); process.exit(3)');
    expect(() => execFileSync(node, [start], { env: {} })).toThrow();
    expect(read('home/AppData/Roaming/deja-etl/schedule.log')).toMatch(/^\S+ exit code 3\ndamaged\n$/);
  });
});
