import { createRequire } from 'node:module';
import { type Command, CommanderError } from 'commander';
import { NotFoundError, systemCode, UserError } from '../pipeline/errors.js';
import { HOOK_LIST } from './hook-help.js';
import { EXIT, endOnClosedPipe, endPaging, startPaging, warn } from './terminal/output.js';
import { TextCommand } from './text-command.js';

/** Each has a file of its name in `commands/`, which is loaded only when it is called. */
export const COMMANDS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  'Archive:': {
    run: "Load what changed in your coding agents' history",
    doctor: 'Explain what was found and what is wrong',
    import: 'Merge another archive into this one',
    forget: 'Erase sessions or a project for good',
  },
  'Find and reuse:': {
    ui: 'Read, search and query the archive in a browser',
    search: 'Find sessions by their words',
    list: 'List sessions, latest first',
    show: 'Print a session, or its outline, brief, code or patch',
    resume: 'Print the command that reopens a session',
    how: 'Find commands that worked',
    fix: 'Show what followed an error before',
    blame: 'List the sessions that read or changed a file',
    why: 'Show the prompts behind a commit, a range or a line',
    lessons: "List what a project's history teaches, for its AGENTS.md",
  },
  'Analyse:': {
    digest: 'Sum up what was done, by project and branch',
    sql: 'Query the archive with read-only SQL',
    stats: 'Print totals of work, tokens and cost',
    report: 'Write an offline HTML report',
    export: 'Write the archive as Parquet',
  },
  'Recall in agents:': {
    install: 'Set up recall in an agent, the nightly run, or search by meaning',
    uninstall: 'Remove what install wrote',
    recalled: 'List what hooks told which session',
    mcp: 'Serve the archive to an agent over stdio',
  },
};

/** The commands whose long output goes through the pager. */
const PAGED = ['search', 'list', 'show', 'how', 'fix', 'blame', 'why', 'digest', 'lessons', 'recalled', 'sql', 'stats'];

const FIRST_STEPS = `
Start with:
  deja-etl run            load your history
  deja-etl run --demo     or a sample, then add --demo to any command`;

/**
 * Runs the command as all that this process does, and then spares it taking DuckDB down. That has been tried only on
 * Linux: elsewhere, the runtime of the model may not bear a sudden end.
 */
export async function runAndEnd(args: readonly string[], name = ''): Promise<void> {
  await runProgram(args);
  const isWritten = process.stdout.writableLength + process.stderr.writableLength === 0;
  if ([...PAGED, 'run', 'report'].includes(name) && isWritten && process.platform === 'linux') process.exit();
}

export async function runProgram(args: readonly string[]): Promise<void> {
  endOnClosedPipe();
  try {
    // Commander's own `help X` would describe X before its file is loaded.
    await createProgram().parseAsync(args[0] === 'help' ? helpArguments(args[1]) : args, { from: 'user' });
  } catch (error) {
    process.exitCode = await report(error);
  } finally {
    await endPaging();
  }
}

/** A name that is no command is left without `--help`, so that it is refused. */
function helpArguments(name: string | undefined): string[] {
  if (name === undefined) return ['--help'];
  const isKnown = name.startsWith('-') || name === 'help' || Object.values(COMMANDS).some((group) => name in group);
  return isKnown ? [name, '--help'] : [name];
}

function createProgram(): Command {
  const { version, description } = createRequire(import.meta.url)('deja-etl/package.json');
  const program = new TextCommand('deja-etl')
    .description(description)
    .option('--db <file>', 'the archive (default: DEJA_ETL_DB, the config file, or the data folder)')
    .option('--config <file>', 'the config file (default: config.jsonc in the config folder)')
    .option('--demo', 'use the sample history, in an archive of its own')
    .option('--no-pager', 'in a terminal, do not send long output through PAGER')
    .version(version)
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('after', HOOK_LIST)
    .addHelpText('after', FIRST_STEPS)
    .exitOverride()
    .hook('preAction', (root, command) => {
      if (root.opts().pager && PAGED.includes(command.name())) startPaging();
    })
    .hook('preSubcommand', async (_, command) => {
      const { define }: { define(command: Command): void } = await import(`./commands/${command.name()}.js`);
      define(command);
    });
  for (const [group, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(group);
    for (const [name, summary] of Object.entries(commands)) program.command(name).summary(summary).description(summary);
  }
  return program;
}

async function report(error: unknown): Promise<number> {
  // Commander has printed its message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.failed;
  if (!(error instanceof Error)) throw error;
  const expected = error instanceof UserError || systemCode(error) !== undefined;
  const message = expected ? error.message : (await import('../library/checks/damage.js')).describeCorruption(error);
  warn(message ?? `deja-etl failed unexpectedly. Please report this:\n${error.stack}`);
  return error instanceof NotFoundError ? EXIT.nothingFound : EXIT.failed;
}
