import { Command, type ErrorOptions, type ParseOptionsResult } from 'commander';

/** No flag has white space in its name, so this is a pasted error, or SQL that starts with a comment. */
const DASHED_TEXT = /^(?!--[\w-]+=)-\S*\s/;
/** Hides a dash from commander. No real argument can hold it. */
const MASK = '\0';
const TAKES_WORDS = ['search', 'how', 'fix'];

/** A command that tells text from flags, and says what to do about bad usage. */
export class TextCommand extends Command {
  override createCommand(name?: string): Command {
    return new TextCommand(name);
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    const isValue = (n: number): boolean => this.options.some(({ required, long }) => required && long === args[n - 1]);
    const { operands, unknown } = super.parseOptions(
      args.map((arg, n) => (DASHED_TEXT.test(arg) && !isValue(n) ? MASK + arg : arg)),
    );
    const unmasked = (arg: string): string => arg.replace(MASK, '');
    return { operands: operands.map(unmasked), unknown: unknown.map(unmasked) };
  }

  override error(message: string, options?: ErrorOptions): never {
    return super.error([message, ...this.#advice(options?.code)].join('\n'), options);
  }

  #advice(code: string | undefined): string[] {
    const name = this.name();
    if (code === 'commander.unknownCommand') return ['`deja-etl --help` lists the commands.'];
    if (code === 'commander.unknownOption' && TAKES_WORDS.includes(name)) {
      return [`If it is part of the text, put your flags first, then --, then the text: ${name} --limit 5 -- TEXT`];
    }
    if (code === 'commander.excessArguments' && name === 'sql') return ['Put the whole query in quotes.'];
    if (code !== 'commander.missingArgument' && code !== 'commander.excessArguments') return [];
    const help = this.createHelp();
    return [
      `Usage: ${help.commandUsage(this)}`,
      ...this.registeredArguments.map((argument) => `  ${argument.name()}: ${help.argumentDescription(argument)}`),
      `\`deja-etl ${name} --help\` has the flags and examples.`,
    ];
  }
}
