import type { Item } from '../../pipeline/model.js';
import { replacedPassage } from '../calls/file-edit.js';
import { nonBlankOf } from '../io/fields.js';

const OPEN = '<llm-patch';
const BEFORE_EACH = /(?=<llm-patch\s)/;
const CLOSE = '</llm-patch>';
const SEPARATOR = '<!--Separator-->';
const TAG_END = /^(?:"[^"\n]*"|[^">])*>/;
const BEFORE = /^Before:\s*\n```.*\n/m;
// A Markdown file's own fences lie inside a side, so a side ends only at the fence before `After:`, or at the last one.
const BETWEEN = /^```+[ \t]*\n\s*After:\s*\n```.*\n/m;

/** The patches that an answer offers. One that was cut off is left out, since half of it would read as another change. */
export function proposalItems(answer: string): Item[] {
  return piecesOf(answer).flatMap(({ proposal }) => proposal ?? []);
}

/** An answer with a line in place of each patch, for a transcript, where the proposals follow it as diffs. */
export function withoutOfferedPatches(answer: string): string {
  return piecesOf(answer)
    .map(({ proposal, prose }) => (proposal ? `(A patch for ${proposal.path} is offered here.)${prose}` : prose))
    .join('');
}

/** Cuts an answer before each patch. A piece is that patch, if it is whole, and the prose after it. */
function piecesOf(answer: string): { proposal: Item | null; prose: string }[] {
  return answer.split(BEFORE_EACH).map((piece) => {
    const end = piece.startsWith(OPEN) ? piece.indexOf(CLOSE) : -1;
    const proposal = end < 0 ? null : proposalOf(piece.slice(OPEN.length, end).replaceAll('\r\n', '\n'));
    return { proposal, prose: proposal ? piece.slice(end + CLOSE.length) : piece };
  });
}

/** `patch` runs from the tag's attributes to its closing tag. */
function proposalOf(patch: string): Item | null {
  const [attributes = ''] = TAG_END.exec(patch) ?? [];
  const path = nonBlankOf(/\spath="([^"]*)"/.exec(attributes)?.[1]);
  if (path === null) return null;
  const body = patch.slice(attributes.length);
  const [description, sides = ''] = splitOnce(body, body.includes(SEPARATOR) ? SEPARATOR : /^(?=Before:)/m);
  const [old, rest] = splitOnce(splitOnce(sides, BEFORE)[1] ?? '', BETWEEN);
  const removes = /\sremove="?true/.test(attributes);
  const about = { kind: 'proposal', path, text: nonBlankOf(description.trim()) } as const;
  // With sides in a form that we do not know, it still tells which file the answer was about.
  if (rest === undefined) return { ...about, tool: removes ? 'delete' : 'modify' };
  const before = nonBlankOf(old) ?? '';
  const after = nonBlankOf(rest.replace(/(?<!`)`{3,}\s*$/, '')) ?? '';
  const tool = before === '' ? 'create' : 'modify';
  return { ...replacedPassage(path, before, after), ...about, tool: removes ? 'delete' : tool };
}

function splitOnce(text: string, mark: string | RegExp): [front: string, back?: string] {
  const match = new RegExp(mark).exec(text);
  return match ? [text.slice(0, match.index), text.slice(match.index + match[0].length)] : [text];
}
