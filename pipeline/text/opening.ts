import { hasTraits } from '../kinds.js';
import type { Entry } from '../model.js';
import { lastSegment } from '../paths/logged-paths.js';
import { withEllipsis } from './ellipsis.js';
import { planIn, whoSaid } from './speakers.js';
import { startsWithWrapper } from './wrappers.js';

const OPENING_CHARACTERS = 200;
/** Only so much of a text is looked at. */
const HEAD_CHARACTERS = 2000;
/** A later message is about a detail, not about the session. */
const EARLY_MESSAGES = 5;
const EARLY_STEPS = 20;

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));
const GREETINGS = `hi hello hey hiya yo howdy hallo hola bonjour salut ciao привет 你好 您好 こんにちは 안녕하세요 good morning
  afternoon evening there claude codex copilot junie`;
const GREETING = setOf(GREETINGS);
/** Words of greeting, assent and urging, and those that hold a sentence together. */
const FILLER = setOf(`${GREETINGS} yes yeah yep yup y no nope n ok okay k sure fine great cool nice perfect right thanks
  thank thx please pls lgtm sounds looks go ahead on continue proceed resume retry try again keep going carry do did done
  let lets s t m ll re d a an the it its this that these those and or then now to of for with from in is are am be was
  i me we you your u can could would will how what where left off all both one so just still here help today ready
  up ping test testing work working implement plan 继续 好的 はい да`);
/** Words of the errands that end any session. They name its subject only if nothing else was asked. */
const ERRAND = setOf('commit push create open make pr changes change current ship merge draft everything');

const PLACEHOLDER = /\[(?:Image|Pasted text|Pasted content|Attachment|\d+ images?)\b[^\]\n]{0,200}\]/gi;
const SLASH_COMMAND = /^\/[\w:-]+$/;
const LINK_OR_PATH = /^(?:[a-z]+:\/\/|[@~.]{0,2}\/|@|[a-z]:\\)|^[\w.-]+\/\S*\.\w+$/i;
/** A host's words about a message, which leave out what the message is about. */
const ABOUT_THE_MESSAGE = /^(?:The user has attached|You are working inside|This session is being continued)/;
/** An answer that only announces a look around. */
const ANNOUNCEMENT =
  /^(?:.{0,60}[.!] )?(?:(?:Now|First),? )?(?:I'll|I will|I'm going to|Let me) (?:\w+ ){0,2}(?:read|check|find|look|see|start|begin|identify|load|examine|explore|search)\b.{0,120}$/i;
/** The first sentence in an answer that is JSON, as a reviewer's is. */
const JSON_SENTENCE = /^[[{].*?: ?"((?:[^"\\]|\\.){24,})/;
const PLAN_LABEL = /^(?:implementation )?plan\s*[:–—-]\s*/i;
const PLAN_SECTION = /^(?:(?:implementation )?plan|context|summary|overview|goal|problem|background)$/i;
const PLACEHOLDER_TITLE =
  /^(?:(?:new|untitled|child) (?:session|chat|conversation|task|thread)|untitled|no prompt)(?:[\s(#-]+\d[\dTZ:.) -]*)?$/i;

/** How much a text says of a session's subject. */
type Weight = 'subject' | 'errand' | 'nothing';

/**
 * The first words that say what a session is about: an early prompt's, else those of the work. It takes prompts as an
 * earlier release stored them too, with their wrappers.
 */
export function openingOf(entries: readonly Entry[]): string | null {
  let first: string | undefined;
  let seen = 0;
  for (const [index, entry] of entries.entries()) {
    if (entry.kind !== 'prompt' || entry.subagent !== null || entry.text === null) continue;
    const words = wordsOf(entry.text, entry.generated, entries[index + 1]?.kind !== 'prompt');
    if (words === null) continue;
    if (weigh(words) === 'subject') return shortened(words);
    first ??= words;
    if (++seen === EARLY_MESSAGES) break;
  }
  if (first !== undefined && weigh(first) === 'errand') return shortened(first);
  const prompt = entries.find(({ kind }) => kind === 'prompt')?.text ?? '';
  const fallback = fromWork(entries) || first || attachedIn(prompt) || prompt;
  return fallback ? shortened(fallback) : null;
}

/** A store's title, unless it names no subject and would hide an opening that does. */
export function titleBeside(title: string | undefined, opening: string | null): string | null {
  if (title === undefined) return null;
  return opening !== null && namesNothing(title.trim()) && weigh(opening) !== 'nothing' ? null : title;
}

function namesNothing(title: string): boolean {
  return (
    startsWithWrapper(title) ||
    PLACEHOLDER_TITLE.test(title) ||
    SLASH_COMMAND.test(title) ||
    /^Implement the following plan\b/.test(title) ||
    whoSaid(title).typed === '' ||
    (/\p{L}/u.test(title) && wordsIn(title.replace(PLACEHOLDER, '')).every((word) => GREETING.has(word)))
  );
}

/** What a prompt could open the session with. Null for noise, and for a program's text that no work followed. */
function wordsOf(text: string, generated: boolean, isAnswered: boolean): string | null {
  const { typed, written, isPlan } = whoSaid(text);
  if (isPlan) return headingOf(planIn(written) ?? '');
  if (typed !== '' && !generated) return tidied(typed);
  const task = typed || written;
  if (task === '' || !isAnswered) return null;
  return ABOUT_THE_MESSAGE.test(task) ? '' : tidied(task.slice(0, HEAD_CHARACTERS).replace(/<\/?[\w-]+[^<>]*>/g, ' '));
}

/** The names of the files that a host lists in place of a prompt. */
function attachedIn(prompt: string): string {
  const [, list = ''] = prompt.split('The user has attached these files', 2);
  return (list.match(/^- .+/gm) ?? []).map(lastSegment).join(', ');
}

/** A plan's heading, or its first line under a heading that any plan has. */
function headingOf(plan: string): string {
  const lines = plan.slice(0, HEAD_CHARACTERS).split('\n');
  const heading = lines.find((line) => line.startsWith('# '));
  const named = [heading ?? '', ...lines].map((line) => tidied(line).replace(PLAN_LABEL, ''));
  return named.find((line) => /\p{L}/u.test(line) && !PLAN_SECTION.test(line)) ?? '';
}

function fromWork(entries: readonly Entry[]): string | undefined {
  const answers = entries.filter(({ kind, subagent }) => hasTraits(kind, 'answer') && subagent === null);
  const delegated = entries.filter(({ kind, subagent }) => subagent !== null && hasTraits(kind, 'message'));
  const commands = entries.filter(({ kind }) => kind === 'command');
  const files = new Set(entries.flatMap(({ kind, path }) => (kind === 'edit' && path ? lastSegment(path) : [])));
  return (
    firstSubject(answers, 'text') ??
    firstSubject(delegated, 'text') ??
    firstSubject(commands, 'summary') ??
    (files.size > 0 ? `Edits to ${[...files].slice(0, EARLY_MESSAGES).join(', ')}` : firstSubject(commands, 'text'))
  );
}

function firstSubject(entries: readonly Entry[], field: 'text' | 'summary'): string | undefined {
  for (const entry of entries.slice(0, EARLY_STEPS)) {
    const text = tidied(entry[field] ?? '').replaceAll('**', '');
    const words = JSON_SENTENCE.exec(text)?.[1] ?? text;
    if (weigh(words) === 'subject' && !ANNOUNCEMENT.test(words)) return words;
  }
  return undefined;
}

function weigh(text: string): Weight {
  const tokens = text.slice(0, 2 * OPENING_CHARACTERS).split(' ');
  const [first = ''] = tokens;
  // A command's name and its arguments say together what neither does alone.
  if (SLASH_COMMAND.test(first)) return tokens.length > 1 ? 'subject' : 'nothing';
  const prose = tokens.filter((token) => !LINK_OR_PATH.test(token));
  const telling = wordsIn(prose.join(' ')).filter((word) => !FILLER.has(word));
  if (telling.length === 0) return prose.length > 0 && prose.length < tokens.length ? 'errand' : 'nothing';
  // One short word names too little, unless it is in a script that has no spaces.
  if (tokens.length === 1 && first.length <= (/^[ -\u052f]*$/.test(first) ? 8 : 3)) return 'nothing';
  return telling.every((word) => ERRAND.has(word)) ? 'errand' : 'subject';
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/\p{L}[\p{L}\p{M}\d]*/gu) ?? [];
}

/** On one line, without placeholders, a heading's marks or a greeting in front. */
function tidied(text: string): string {
  return text
    .slice(0, HEAD_CHARACTERS)
    .replace(PLACEHOLDER, ' ')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(?:#{1,6}|(?:hi|hello|hey)(?: there| claude| codex)?[,!.]+) /i, '');
}

function shortened(text: string): string {
  return withEllipsis(text.slice(0, HEAD_CHARACTERS).replace(/\s+/g, ' ').trim(), OPENING_CHARACTERS).toWellFormed();
}
