// Secrets that the structure around them gives away: a block that is declared secret, or a column of a table.
import { isWholeSecret, readAssignedValue } from './assigned-value.js';
import { classifyName, isPublicName } from './names.js';
import { type Finding, matchAt, patternRule, type Rule, secretRange } from './rule.js';
import { isLiteral } from './values.js';

/** The rest of a Terraform block, which ends at a brace in the first column or where the next block starts. */
export const REST_OF_BLOCK = /(?:(?!\n[+ -]?\}|\b(?:variable|output|resource) "?[\w-]{1,80}"? [{"])[\s\S]){0,1500}?/
  .source;

const PATTERNS = {
  manifestKind: /kind: Secret\r?\n/y,
  /** `kubectl get` sorts the fields, so the data may come before the kind. */
  dataAfter: /(?:(?!---|kind:)[\s\S]){0,1500}?\n([+-]? {0,40})(?:data|stringData):\r?\n/y,
  dataBefore: /(?<=\n([+-]? {0,40})data:\r?\n((?:[+-]? {1,42}\S[^\n]{0,4096}\n){1,32})[+-]? {0,40})/dy,
  dataLine: /([+-]? {1,42})([\w.-]{1,128}): +(?:["']([^\n]*)["']|(\S*))[^\n]*\n?/dy,
  /** The value comes first in its list item, object or element, and then the name. */
  valueFirst:
    /(?<=(?:- |\{[\s+-]{0,80}"?|<\w{1,20} )value"?(?:=|: ?)("[^"\n]{1,200}"|[^\s"]{1,200}),?(?:\r?\n[+-]?)? {0,80}"?(?:name|key)"?(?:=|: ?)"?([\w.:-]{0,80}))\w{1,40}/dy,
  /** From a cell of a Markdown table's header to the end of the line of dashes below it. */
  headerCell:
    /(?=[\w *`]{1,30}\|[^\n]{0,400}\n[+ -]{0,8}\| ?:?--)(?<=(?:^|\n)[+ -]{0,8}((?:\|[^|\n]{0,80}){0,12})\|([\w *`]{0,30}))([\w *`]{1,30})[^\n]*\n[^\n]*/y,
  /** A line of dashes belongs to the next table. */
  rowStart: /\n[+ -]{0,8}(?=\|(?! ?:?--))/y,
  cell: /\|[^|\n]*/y,
  cellStart: /\| */y,
  /** From a name in the first line of a CSV file to the end of that line. Prose and code have a space after a comma. */
  csvHeader:
    /(?=\w{1,30}"?(?:[,;\t]["A-Za-z]|\r?\n))(?<=(?:^|\n)([+ -]?)((?:"?[A-Za-z][\w -]{0,30}"?[,;\t]){0,20})"?((?:[A-Za-z][\w -]{0,30})?))(\w{1,30})"?((?:[,;\t]"?[A-Za-z][\w -]{0,30}"?){0,20})\r?\n/y,
  restOfLine: /[^\n]*/y,
};

/** Every value in the `data` or `stringData` of a Kubernetes Secret. */
function findSecretData(text: string, at: number): Finding[] {
  if (!matchAt(PATTERNS.manifestKind, text, at)) return [];
  const before = matchAt(PATTERNS.dataBefore, text, at);
  const heading = before ?? matchAt(PATTERNS.dataAfter, text, at + 1);
  if (!heading) return [];

  const findings: Finding[] = [];
  const headingIndent = heading[1]?.length ?? 0;
  let line = matchAt(PATTERNS.dataLine, text, before?.indices?.[2]?.[0] ?? heading.index + heading[0].length);
  for (; line; line = matchAt(PATTERNS.dataLine, text, line.index + line[0].length)) {
    const [, indent = '', name = ''] = line;
    if (indent.length <= headingIndent || name === 'kind') break;
    const [start, end] = line.indices?.[3] ?? line.indices?.[4] ?? [0, 0];
    if (!isPublicName(name) && isLiteral(text.slice(start, end))) findings.push({ kind: 'secret', start, end });
  }
  return findings;
}

function findValueBeforeName(text: string, at: number): Finding[] | undefined {
  const match = matchAt(PATTERNS.valueFirst, text, at);
  const start = match?.indices?.[1]?.[0];
  if (!match || start === undefined) return undefined;
  const name = match[2] + match[0];
  const secret = classifyName(name);
  return secret && readAssignedValue(text, start, { name, secret, place: 'data' });
}

/** The cells below a heading such as `Password`. */
function findColumn(text: string, at: number): Finding[] {
  const header = matchAt(PATTERNS.headerCell, text, at);
  if (!header) return [];
  const [whole, cellsBefore = '', head = '', tail = ''] = header;
  const name = head + tail;
  const secret = classifyName(name);
  if (!secret) return [];

  const findings: Finding[] = [];
  const column = cellsBefore.split('|').length - 1;
  const skip = (pattern: RegExp, from: number): number => from + (matchAt(pattern, text, from)?.[0].length ?? 0);
  for (let row = at + whole.length; matchAt(PATTERNS.rowStart, text, row); row = skip(PATTERNS.restOfLine, row + 1)) {
    let cell = skip(PATTERNS.rowStart, row);
    for (let n = 0; n < column; n++) cell = skip(PATTERNS.cell, cell);
    findings.push(...readAssignedValue(text, skip(PATTERNS.cellStart, cell), { name, secret, place: 'label' }));
  }
  return findings;
}

/** The fields below such a heading in CSV, for as long as the rows have as many fields as the header. */
function findCsvColumn(text: string, at: number): Finding[] | undefined {
  const header = matchAt(PATTERNS.csvHeader, text, at);
  if (!header) return undefined;
  const [whole, mark = '', before = '', head = '', tail = '', after = ''] = header;
  const name = head + tail;
  const [separator, secret] = [before.at(-1) ?? after[0], classifyName(name)];
  if (!separator || !secret) return undefined;

  const column = before.split(separator).length - 1;
  const width = column + after.split(separator).length;
  const field = new RegExp(`(?:^|${separator})(?:"((?:[^"]|"")*)"|([^${separator}]*))`, 'dg');
  const findings: Finding[] = [];
  for (let row = at + whole.length + mark.length; row < text.length; ) {
    const line = matchAt(PATTERNS.restOfLine, text, row)?.[0] ?? '';
    const fields = line.length > 4096 ? [] : [...line.replace(/\r$/, '').matchAll(field)];
    // A row that repeats the heading starts a table of its own.
    if (fields.length !== width || line.includes(name)) break;
    const [start, end] = secretRange(fields[column] ?? null) ?? [0, 0];
    if (isWholeSecret(line.slice(start, end), { name, secret, place: 'literal' }))
      findings.push({ kind: secret.kind, start: row + start, end: row + end });
    row += line.length + 1 + mark.length;
  }
  return findings;
}

const definition = Object.values(PATTERNS);

export const blockRules: readonly Rule[] = [
  { triggers: ['kind: secret'], definition, find: findSecretData },
  { triggers: ['password', 'secret', 'token', '_key', 'apikey'], definition, find: findValueBeforeName },
  { triggers: ['password', 'secret', 'token', 'api key'], definition, find: findColumn },
  { triggers: ['password', 'secret', 'api_key', 'access key', '_token'], definition, find: findCsvColumn },
  patternRule(
    'secret',
    ['variable "', 'variable \\'],
    new RegExp(
      `variable "[\\w-]{1,80}" \\{(?=${REST_OF_BLOCK}sensitive *= *true)${REST_OF_BLOCK}\\bdefault *= *"((?:[^"\\\\\\n]|\\\\.){1,4096})"`,
    ),
    isLiteral,
  ),
  // A line of `.pgpass`: host, port, database, user and password.
  patternRule(
    'password',
    [':5432:', ':5433:', ':6432:'],
    /(?<=(?:^|[\s"'+-])[\w.*-]{1,128}):\d{4}:[A-Za-z*][\w-]{0,63}:[\w.@*-]{1,64}:([^\s"']{1,256})/,
    isLiteral,
  ),
];
