import { withEllipsis } from '../pipeline/text/ellipsis.js';
import { safeLine } from '../pipeline/text/safe-text.js';
import type {
  BriefCommit,
  BriefFacts,
  BriefFile,
  BriefMessage,
  BriefPrompt,
  LastRun,
  Listed,
} from '../query/transcript/brief-facts.js';
import { commandEnding, lineCounts, shownText } from './entry-label.js';
import { grouped } from './format.js';
import { codeSpan, plain, quoted } from './markdown.js';
import { sessionFacts, titleOf } from './session-label.js';

const BRIEF_CHARACTERS = 6000;
/** The most that each list takes. The last answer gets all that they leave. */
const ROOM = { asked: 1500, files: 800, commits: 600, passed: 600, failing: 1000 };
/** Within the room for what was asked: the most for one question, and for all of them. */
const QUESTIONS = { each: 300, all: 480 };
const CHANGES: Readonly<Record<string, string>> = { create: 'new', delete: 'deleted', rename: 'moved here' };

/** Markdown for a colleague or another agent to go on from. A section with nothing to say is left out. */
export function briefMarkdown({
  session,
  asked,
  files,
  commits,
  passed,
  failing,
  answer,
  failure,
}: BriefFacts): string {
  const failed = (run: LastRun): string =>
    runLine(run, commandEnding(run)) + (run.error ? `\n  ${code(run.error, 200)}` : '');
  const worked = (run: LastRun): string => runLine(run, run.masked ? '(the line hides its exit code)' : '');
  const front = [
    `# ${prose(titleOf(session), 120)}`,
    sessionFacts(session)
      .map((fact) => `- ${prose(fact, 220)}`)
      .join('\n'),
    ...section('Asked', askedText(asked)),
    ...section('Files changed', bullets(files, fileLine, ROOM.files)),
    ...section('Commits', bullets(commits, commitLine, ROOM.commits)),
    ...section('Passed', bullets(passed, worked, ROOM.passed)),
    ...section('Still failing', bullets(failing, failed, ROOM.failing)),
    ...section('Stopped by', failure?.text ? `${prose(failure.text, 200)} (#${failure.seq})` : ''),
  ].join('\n\n');
  const heading = `\n\n## Last answer (#${answer?.seq})\n\n`;
  const last = answer ? quote(answer, BRIEF_CHARACTERS - front.length - heading.length - 1) : '';
  return `${front}${last && heading + last}\n`;
}

function section(title: string, body: string): string[] {
  return body === '' ? [] : [`## ${title}`, body];
}

/** The first prompt says what the work is for, and the latest ones where it has got to. */
function askedText({ items: [first, ...later], total }: Listed<BriefPrompt>): string {
  if (!first) return '';
  const room = Math.min(QUESTIONS.each, Math.floor(QUESTIONS.all / later.filter(({ question }) => question).length));
  const lines = later.map(({ seq, text, question }, n) => {
    const line = `- ${prose(text ?? '', n === later.length - 1 ? 240 : 80)} (#${seq})`;
    return question ? `${line}, in reply to: ${prose(question, room)}` : line;
  });
  const skipped = total - 1 - later.length;
  const intro = skipped > 0 ? `Then ${grouped(skipped)} more, and last:` : 'Then:';
  const rest = lines.length > 0 ? `\n\n${intro}\n\n${lines.join('\n')}` : '';
  return quote(first, ROOM.asked - rest.length) + rest;
}

function fileLine(file: BriefFile): string {
  return [code(file.path, 160), CHANGES[file.change], lineCounts(file)].filter(Boolean).join(' ');
}

function commitLine({ commit, subject }: BriefCommit): string {
  return `${code(commit.slice(0, 12), 20)} ${prose(subject, 100)}`;
}

function runLine({ command, seq, before_last_edit, partly_passed }: LastRun, ending: string): string {
  const place = `(#${seq}${before_last_edit ? ', before the last edit' : ''}${partly_passed ? '; a part of it passed later' : ''})`;
  return [code(command, 160), prose(ending, 60), place].filter(Boolean).join(' ');
}

/** As many items as fit, and how many more there are. */
function bullets<Item>({ items, total }: Listed<Item>, lineOf: (item: Item) => string, room: number): string {
  const lines = items.map((item) => `- ${lineOf(item)}`);
  for (; ; lines.pop()) {
    const text = [...lines, ...(total > lines.length ? [`- and ${grouped(total - lines.length)} more`] : [])].join(
      '\n',
    );
    if (text.length <= room) return text;
  }
}

function prose(text: string, room: number): string {
  return within(room, safeLine(text), plain);
}

function code(text: string, room: number): string {
  return within(room, safeLine(text), codeSpan);
}

function quote(said: BriefMessage, room: number): string {
  const text = shownText(said)?.trim();
  return text ? within(room, text, (start) => quoted(start).join('\n')) : '';
}

/** Renders as much of a text as fits. It is cut first, so that no escape or code fence is left open. */
function within(room: number, text: string, render: (text: string) => string): string {
  for (let length = Math.min(text.length, room); length > 0; ) {
    const rendered = render(withEllipsis(text, length));
    if (rendered.length <= room) return rendered;
    length = Math.min(length - 1, Math.floor((length * room) / rendered.length));
  }
  return '';
}
