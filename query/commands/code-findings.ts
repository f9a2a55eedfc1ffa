// What tests and compilers say about the code.

/** A place in a source file, an assertion, or the name or count of tests that failed. */
const CODE_FINDING =
  /\w\.[A-Za-z]{1,6}(?::\[?\d|\(\d)|\b(?:FAIL|FAILED)\b|\(fail\)|[Aa]ssert|\bexpect(?:ed:|\()|^\W*\d+ (?:fail|error|issue|problem)/;
const FAILED_TEST =
  /^\s*(?:--- FAIL:|FAILED|\(fail\)|(?<file>FAIL(?= +\S+\.[cm]?[jt]s))|(?<bullet>[×✕✖●])) +(?<name>\S.*)/;

export interface FailedTest {
  readonly name: string;
  /** Jest and Vitest report a failure twice: by its `file`, and by its title after a `bullet`. Others do so `once`. */
  readonly form: 'file' | 'bullet' | 'once';
}

/** The error says that the code is wrong, which running the command in another way does not mend. */
export function isInCode(error: string): boolean {
  return CODE_FINDING.test(error);
}

/** The code was wrong or would not merge. It was not the way that the command was run. */
export function isAboutCode(error: string): boolean {
  return isInCode(error) || error.startsWith('CONFLICT ');
}

export function failedTestIn(line: string): FailedTest | undefined {
  const { name, file, bullet } = FAILED_TEST.exec(line)?.groups ?? {};
  return name === undefined ? undefined : { name, form: file ? 'file' : bullet ? 'bullet' : 'once' };
}
