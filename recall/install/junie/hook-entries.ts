import type { Node } from 'jsonc-parser';
import { argumentsFor, hookLine, type Invocation, invocationOf, splitHookLine } from '../command-line.js';
import type { Piece } from '../piece.js';
import { firstLaxLine, member, settingsOf, withItem, without, withoutIfEmpty, withReplaced } from '../text/json.js';

interface Hook {
  readonly event: string;
  readonly matcher?: string;
  readonly words: readonly [command: string, ...flags: string[]];
}

// No other event is safe: output on `Stop` keeps a task from finishing, `SessionStart` drops its output, and a
// `PermissionRequest` hook approves the action. Without the matcher, Junie's own tools, such as `submit`, fire too.
const HOOKS: readonly Hook[] = [
  { event: 'UserPromptSubmit', words: ['hook-context', '--once', '--junie'] },
  { event: 'UserPromptSubmit', words: ['hook-prompt', '--junie'] },
  { event: 'PreToolUse', matcher: 'Bash|Read|Edit|Write', words: ['hook-tool', '--junie'] },
  { event: 'SessionEnd', words: ['hook-session-end'] },
];

/** A backstop for a slow start. The hooks give up sooner by themselves. */
const TIMEOUT_SECONDS = 10;

interface Wired extends Invocation {
  readonly event: string;
  /** `{matcher, hooks: [handler, …]}`, which may hold the person's handlers too. */
  readonly group: Node;
  readonly handler: Node;
  readonly line: Node;
}

/** Our hooks in Junie's `config.json`. With `present`, it only brings up to date those that are already there. */
export function hookEntries(which: 'all' | 'present', platform: NodeJS.Platform): Piece {
  return {
    name: 'hooks',

    add(original, { launch }) {
      const hooks = HOOKS.filter((hook) => which === 'all' || copiesOf(hook, original).length > 0);
      return hooks.reduce(
        (text, hook) => withHook(text, hook, hookLine([launch.node, ...argumentsFor(launch, hook.words)], platform)),
        original,
      );
    },

    remove: (text) => withoutEach(text, (rest) => wiredIn(rest)[0]),

    find(text) {
      const wired = wiredIn(text);
      return wired.length > 0 ? wired.map(({ launch }) => launch) : null;
    },

    shown: (text) =>
      wiredIn(text)
        .map(({ event, line }) => `${event}: ${line.value}\n`)
        .join(''),

    flaws(text) {
      const line = firstLaxLine(text);
      if (line === undefined) return [];
      const problem = `has a comment or a trailing comma at line ${line}. Junie fires no hook until that is taken out.`;
      return [{ code: 'not-strict-json', problem }];
    },
  };
}

function withHook(original: string, hook: Hook, command: string): string {
  const text = withoutEach(original, (rest) => copiesOf(hook, rest)[1]);
  const [kept] = copiesOf(hook, text);
  // The hook keeps its place, and a timeout or matcher that the person tuned.
  if (kept) return kept.line.value === command ? text : withReplaced(text, kept.line, command);
  const handler = { type: 'command', command, timeout: TIMEOUT_SECONDS };
  return withItem(text, ['hooks', hook.event], { matcher: hook.matcher, hooks: [handler] });
}

function copiesOf({ event, words }: Hook, text: string): Wired[] {
  return wiredIn(text).filter((wired) => wired.event === event && wired.command === words[0]);
}

/** Removes hooks one at a time, since each edit moves the rest, and then what only they filled. */
function withoutEach(original: string, next: (text: string) => Wired | undefined): string {
  let text = original;
  for (let wired = next(text); wired; wired = next(text)) {
    const isAlone = wired.handler.parent?.children?.length === 1;
    text = without(text, isAlone ? wired.group : wired.handler);
    text = withoutIfEmpty(text, member(eventsIn(text), wired.event));
    text = withoutIfEmpty(text, eventsIn(text));
  }
  return text;
}

function eventsIn(text: string): Node | undefined {
  return member(settingsOf(text), 'hooks');
}

function wiredIn(text: string): Wired[] {
  const items = (list: Node | undefined): Node[] => (list?.type === 'array' && list.children) || [];
  const events = eventsIn(text);
  return [...new Set(HOOKS.map(({ event }) => event))].flatMap((event) =>
    items(member(events, event)).flatMap((group) =>
      items(member(group, 'hooks')).flatMap((handler) => {
        const line = member(handler, 'command');
        const found = line?.type === 'string' ? invocationOf(splitHookLine(line.value)) : null;
        return line && found?.command.startsWith('hook-') ? [{ ...found, event, group, handler, line }] : [];
      }),
    ),
  );
}
