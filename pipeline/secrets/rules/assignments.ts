// A secret that is known only by the name it is given. This file finds the name, and the syntax that leads to the value.
import { assignedValuePatterns, readAssignedValue } from './assigned-value.js';
import { classifyName, namePatterns } from './names.js';
import { type Finding, matchAt, type Rule } from './rule.js';
import { SYNTAXES } from './syntaxes.js';

const PATTERNS = {
  /** Most triggers in ordinary code are one of these words. Declining them first saves splitting the name. */
  everyday:
    /key(?:s(?!tr)|of|word)|token[si](?!tring)|pass(?:e[ds]|ing)|(?<=--- )pass:|(?<![\w.-]|(?:api|secret|access|license|signing|encryption|master) )key(?![\w-])/iy,
  /** The rest of the name, provided that something follows which could start a link. */
  tail: /\w{0,40}(?:-(?:key|data|base)){0,2}(?=[=:>(<[?!*&\\"'`|,\])]|\s)/iy,
  head: /(?<=([\w.-]{0,80}))/y,
  /** What `head` took that belongs to an escape, a colour code, a flag or a diff. */
  lead: /(?<=\\)(?:[nrt]|u0026)[.-]{0,3}|(?<=\[[\d;]{0,12})\d{1,3}m|(?<=[ "'])-[DP](?!ass|wd)|[.-]{1,8}/y,
  spacedKey: /(?<=\b(?:api|secret|access|license|signing|encryption|master) )key/iy,
};

function findAssignment(text: string, at: number): Finding[] | undefined {
  if (matchAt(PATTERNS.everyday, text, at)) return undefined;
  const tail = matchAt(PATTERNS.tail, text, at + 1)?.[0];
  if (tail === undefined) return undefined;
  const end = at + 1 + tail.length;
  const head = at - (matchAt(PATTERNS.head, text, at)?.[1]?.length ?? 0);
  const start = Math.min(at, head + (matchAt(PATTERNS.lead, text, head)?.[0].length ?? 0));

  const name = text.slice(start, end);
  const secret = classifyName(start === at && matchAt(PATTERNS.spacedKey, text, at) ? `api ${name}` : name);
  if (!secret) return undefined;

  for (const syntax of SYNTAXES) {
    const link = matchAt(syntax.link, text, end);
    if (!link || syntax.name?.test(name) === false) continue;
    if (syntax.before && !matchAt(syntax.before, text, start)) continue;
    const isCertain = secret.isCertain || syntax.settlesName?.test(name) === true;
    const assignment = { name, secret: { kind: secret.kind, isCertain }, place: syntax.place, bare: syntax.bare };
    return readAssignedValue(text, end + link[0].length, assignment);
  }
  return undefined;
}

export const assignmentRule: Rule = {
  triggers: ['pass', 'pwd', '_pw', 'tpw', 'dpw', 'secret', 'token', 'key', 'credential', '_pat='],
  definition: [
    ...SYNTAXES.flatMap((syntax) => Object.entries(syntax).map(String)),
    ...Object.values(PATTERNS),
    ...namePatterns,
    ...assignedValuePatterns,
  ],
  find: findAssignment,
};
