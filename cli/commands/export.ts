import { type Command, Option } from 'commander';
import { exportArchive } from '../../library/write/export.js';
import { settingsToRead } from '../context.js';
import { interruptible } from '../interrupt.js';
import { addExamples, jsonOption, projectOption, sourcesOption } from '../options.js';
import { print, printJson, warn } from '../terminal/output.js';
import { describeExport } from '../terminal/upkeep/export-summary.js';

interface Flags {
  readonly project?: string[];
  readonly allProjects?: boolean;
  readonly source?: string[];
  readonly allSources?: boolean;
  readonly content?: boolean;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<folder>', 'where to write; many archives can share it')
    .addOption(projectOption())
    .addOption(new Option('--all-projects', 'undo an earlier --project').conflicts('project'))
    .addOption(sourcesOption())
    .addOption(new Option('--all-sources', 'undo an earlier --source').conflicts('source'))
    .option('--content', 'undo an earlier --no-content')
    .option('--no-content', 'leave out all text, titles, paths and diffs')
    .addOption(jsonOption())
    .addHelpText('after', '\nThe folder remembers --project, --source and --no-content, also for `run --export`.')
    .action(async (folder: string, { project, allProjects, source, allSources, content, json }: Flags) => {
      const settings = await settingsToRead(command);
      const projects = allProjects ? [] : project;
      const sources = allSources ? [] : source;
      const result = await interruptible((signal) =>
        exportArchive(settings, { folder, projects, sources, content, signal }),
      );
      await (json ? printJson(result) : print(describeExport(result)));
      for (const other of result.other_names) {
        warn(
          `"${other}" was exported by a copy of this archive, or by this one from another place. Its files stay. ` +
            `If nothing updates them, delete the folders archive=${other} and _manifests/${other}.json.`,
        );
      }
    });
  addExamples(command, 'export ~/history-parquet', 'export /team/history --project shop --no-content');
}
