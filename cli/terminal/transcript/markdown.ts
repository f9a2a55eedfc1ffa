import { commandEnding, entryLabel, shownText } from '../../../display/entry-label.js';
import { fenced, plain, quoted } from '../../../display/markdown.js';
import { sessionFacts, titleOf } from '../../../display/session-label.js';
import { hasTraits } from '../../../pipeline/kinds.js';
import type { TranscriptEntry, TranscriptSession } from '../../../query/sessions/results.js';

export function markdownHead(session: TranscriptSession): string[] {
  return [`# ${plain(titleOf(session))}`, ...sessionFacts(session).flatMap((fact) => ['', plain(fact)])];
}

export function markdownEntry(entry: TranscriptEntry): string[] {
  const text = shownText(entry);
  const { kind, output, diff, seq } = entry;
  const { name, subject, notes } = entryLabel(entry);
  const details = [subject, kind === 'command' && commandEnding(entry), ...notes, `#${seq}`];
  const heading = `${kind === 'prompt' ? `## ${name} ·` : `**${name}**`} ${plain(details.filter(Boolean).join(' · '))}`;
  const blocks = [[heading], text && textBlock(kind, text), output && fenced(output), diff && fenced(diff, 'diff')];
  return blocks.flatMap((block) => (block ? ['', ...block] : []));
}

function textBlock(kind: TranscriptEntry['kind'], text: string): string[] {
  // What the assistant writes is Markdown. What a person types or pastes is not.
  if (hasTraits(kind, 'prose')) return quoted(text);
  if (kind === 'command') return fenced(text, 'sh');
  return hasTraits(kind, 'person', 'message') && !/[\r\n]/.test(text.trim()) ? [`> ${plain(text)}`] : fenced(text);
}
