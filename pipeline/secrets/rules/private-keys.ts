// A key arrives as a file, a diff, a JSON string, concatenated literals or numbered lines, and often cut short. An
// armour line alone is no secret: code that parses keys is full of them.
import { type Finding, matchAt, patternRule, type Rule } from './rule.js';

export const PRIVATE_KEY = 'private-key';

/** Several times the largest PGP key in common use. */
const MAX_BODY = 1 << 16;

const PATTERNS = {
  begin: /(?<=-{4}[- ])BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?[- ]-{4}/y,
  end: /-{4,6} ?END [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?[- ]-{4}/y,
  longRun: /[A-Za-z\d+/]{40,}/g,
  shortBody: /^(?:\\+[rn]|\r?\n)[\s+-]*[A-Za-z\d](?:[A-Za-z\d+/=-]|\r?\n *|\\+[rn])*$/,
  /** What may stand between two lines of a body: quoting, a diff's prefix, a comment sign or a line number. */
  gap: /(?:\\+[nrt"]|&#1[03];|\d{1,6}(?=[\t:|→])|[\s"'`+,#*>|:→-]){0,120}/y,
  armourHeader: /(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{0,120}/y,
  line: /(?=[a-z]{0,15}[A-Z\d+/])(?:[A-Za-z\d+/=]|\\\/){16,8192}/y,
  lastLine: /(?<=[\n+-]|\\n|\n )[A-Za-z\d+/=]{1,15}(?=$|\r?\n|\\[rn]|["'])/y,
  /** Full lines and the short ones that end a body, or else the last line alone. */
  linesBefore:
    /(?<=((?:[A-Za-z\d+/]{40,80}\r?\n[ \t-]{0,16}){1,200}(?:[A-Za-z\d+/=]{1,80}\r?\n[ \t+-]{0,16}){0,2}|(?<=(?:^|\n)[ \t+-]{0,16})(?:[A-Za-z\d+/=]{4}){1,20}\r?\n[ \t+-]{0,16}))/y,
  puttyCount: /Private-Lines: \d{1,3}/y,
};

function isKeyBody(body: string): boolean {
  const encoded = body.match(PATTERNS.longRun)?.join('').length ?? 0;
  return encoded > body.length / 3 || (body.length < 2048 && PATTERNS.shortBody.test(body));
}

/** Where the encoded lines that start at `from` stop, if there are any. */
function endOfLines(text: string, from: number): number | undefined {
  let end: number | undefined;
  let wasFull = false;
  for (let at = from; ; ) {
    at += matchAt(PATTERNS.gap, text, at)?.[0].length ?? 0;
    const header = end === undefined && at - from < 512 ? matchAt(PATTERNS.armourHeader, text, at) : null;
    const line: RegExpExecArray | null =
      header ?? matchAt(PATTERNS.line, text, at) ?? (wasFull ? matchAt(PATTERNS.lastLine, text, at) : null);
    if (!line) return end;
    at += line[0].length;
    if (header) continue;
    end = at;
    wasFull = line[0].length >= 60 && !line[0].endsWith('=');
  }
}

function fromBeginLine(text: string, at: number): Finding | undefined {
  const begin = matchAt(PATTERNS.begin, text, at);
  if (!begin) return undefined;
  const bodyStart = at + begin[0].length;
  // The next dashes come no later than the next BEGIN line, so no text is searched twice.
  const dashes = text.indexOf('----', bodyStart);
  const closing = dashes >= 0 && dashes - bodyStart < MAX_BODY ? matchAt(PATTERNS.end, text, dashes) : null;
  const end =
    closing && isKeyBody(text.slice(bodyStart, dashes)) ? dashes + closing[0].length : endOfLines(text, bodyStart);
  return end === undefined ? undefined : { kind: PRIVATE_KEY, start: at - 5, end };
}

/** The output of `tail`, or a diff hunk, can hold the end of a key without its start. */
function fromEndLine(text: string, at: number): Finding | undefined {
  const dashes = at - 4;
  const closing = dashes > 0 ? matchAt(PATTERNS.end, text, dashes) : null;
  const lines = closing && matchAt(PATTERNS.linesBefore, text, dashes)?.[1];
  if (!closing || !lines) return undefined;
  const prefix = lines[0] === '+' && text[dashes - 1] === '+' ? 1 : 0;
  return { kind: PRIVATE_KEY, start: dashes - lines.length + prefix, end: dashes + closing[0].length };
}

function fromPuttyFile(text: string, at: number): Finding | undefined {
  const count = matchAt(PATTERNS.puttyCount, text, at);
  if (!count) return undefined;
  const bodyStart = at + count[0].length;
  const end = endOfLines(text, bodyStart);
  const gap = matchAt(PATTERNS.gap, text, bodyStart)?.[0].length ?? 0;
  return end === undefined ? undefined : { kind: PRIVATE_KEY, start: bodyStart + gap, end };
}

const definition = Object.values(PATTERNS);

export const privateKeyRules: readonly Rule[] = [
  { triggers: ['begin '], definition, find: fromBeginLine },
  { triggers: ['-end '], definition, find: fromEndLine },
  { triggers: ['private-lines: '], definition, find: fromPuttyFile },
  // Kubernetes keeps the whole PEM file in base64. These are its RSA, PKCS #8, EC and OpenSSH BEGIN lines.
  patternRule(
    PRIVATE_KEY,
    ['ls0tls1crudjti'],
    /LS0tLS1CRUdJTiB(?:SU0EgUFJJVkFURSBLRVk|QUklWQVRFIEtFWS|FQyBQUklWQVRFIEtFWS|PUEVOU1NIIFBSSVZBVEUgS0VZ)[A-Za-z\d+/]{40}[A-Za-z\d+/=]*/,
  ),
];
