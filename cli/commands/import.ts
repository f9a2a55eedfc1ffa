import type { Command } from 'commander';
import yoctoSpinner from 'yocto-spinner';
import { describeChanges, describeEmbedding } from '../../display/changes.js';
import type { EmbedProgress } from '../../library/write/embed.js';
import { importArchive } from '../../library/write/import.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import { settingsOf } from '../context.js';
import { tuneForLoading } from '../engine-tuning.js';
import { endIfStopped, interruptible, tellOfWait } from '../interrupt.js';
import { addExamples, jsonOption } from '../options.js';
import { EXIT, print, printJson, warn } from '../terminal/output.js';
import { privacyWarnings } from '../terminal/upkeep/warnings.js';

export function define(command: Command): void {
  command
    .description('Merge another archive into this one. What was forgotten there is forgotten here too.')
    .argument('<file>', 'the other archive, which is only read')
    .addOption(jsonOption())
    .action(async (file: string, flags: { json?: boolean }) => {
      const settings = await settingsOf(command);
      tuneForLoading();
      const spinner = process.stderr.isTTY ? yoctoSpinner({ handleSignals: false }) : undefined;
      const onEmbedding = spinner && ((made: EmbedProgress) => spinner.start(describeEmbedding(made)));
      const revised = await interruptible(async (signal) => {
        const importing = importArchive(settings, file, { signal, onWait: tellOfWait, onEmbedding });
        return endIfStopped(await importing.finally(() => spinner?.stop()), signal);
      });
      if (revised.embedding_error !== null) warn(revised.embedding_error);
      for (const line of privacyWarnings(revised)) warn(line);
      if (revised.damage !== null) {
        warn(`${file} is damaged. ${revised.damage}`);
        process.exitCode = EXIT.incomplete;
      }
      if (flags.json) return printJson({ archive: settings.db, ...revised });
      await print(safeLine(`Imported ${file} into ${settings.db}: ${describeChanges(revised) || 'nothing new'}.`));
    });
  addExamples(command, 'import /backup/laptop/history.duckdb');
}
