import stripAnsi from 'strip-ansi';

export interface OutputLine {
  readonly text: string;
  /** Without the name that a task runner, Docker or `grep -n` puts before each line. */
  readonly bare: string;
}

/** Compilers name the cause first and test runners last, so of a long output this much of each end is read. */
const END_CHARACTERS = 48_000;
const LINE_CHARACTERS = 400;

/** `[lint] `, `web:test: `, `@shop/web test: `, `app-1  | `, `#12 3.45 ` and `17:` */
const PREFIX =
  /^(?:\[(?!ERROR|INFO|WARN|DEBUG|FAIL|error|warn|info)[\w:@/. -]{1,60}\] |[\w@/.-]{1,60}[: ](?:test|lint|build|check|type-?check)[\w:-]{0,30}: |[\w.-]{1,60}[-_]\d+ +\| |#\d+ \d+\.\d+ |\d+:(?!\d))/;

export function outputLines(output: string): OutputLine[] {
  const ends =
    output.length > 2 * END_CHARACTERS
      ? `${output.slice(0, END_CHARACTERS)}\n${output.slice(output.indexOf('\n', output.length - END_CHARACTERS) + 1 || -END_CHARACTERS)}`
      : output;
  return stripAnsi(ends)
    .split(/[\r\n]+/)
    .map((whole) => {
      const text = whole.slice(0, LINE_CHARACTERS).trimEnd();
      return { text, bare: text.replace(PREFIX, '') };
    });
}
