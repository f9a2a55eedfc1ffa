import { getNodeValue, type Node } from 'jsonc-parser';
import type { HookList, PlacedHook, WiredHook } from '../../sources/hooks.js';
import { fieldsOf } from '../../sources/io/fields.js';
import type { Environment } from '../../sources/source.js';
import { argumentsFor, type Invocation, invocationOf } from './command-line.js';
import { unapproved } from './hook-approval.js';
import { hookLine, splitHookLine } from './hook-line.js';
import type { Flaw, Launch, Piece } from './piece.js';
import * as json from './text/json.js';

/** What a file that is all ours holds besides the hooks. */
const OWN_FILE = { version: 1 };

const OUTDATED: Flaw = { code: 'outdated', problem: 'has hooks that are not what this version of deja-etl writes.' };

/** A hook of ours in the file. */
interface Wired extends Invocation {
  readonly event: string;
  /** The item of the event's list. A group, `{matcher, hooks: [handler, …]}`, may hold the person's handlers too. */
  readonly item: Node;
  readonly handler: Node;
  readonly line: Node;
}

const itemsOf = (list: Node | undefined): Node[] => (list?.type === 'array' && list.children) || [];
const eventsIn = (text: string): Node | undefined => json.member(json.settingsOf(text), 'hooks');
const indexOf = (node: Node): number => itemsOf(node.parent).indexOf(node);

/** Our hooks in an agent's JSON file. With `present`, it only brings up to date those that are already there. */
export function hookEntries(list: HookList, label: string, which: 'all' | 'present', env: Environment): Piece {
  const shell = env.platform === 'win32' ? list.windowsShell : 'sh';
  const isGrouped = list.shape === 'groups';
  const shellKey = shell === 'sh' ? 'bash' : shell;
  const lineKey = isGrouped ? 'command' : shellKey;

  const lineFor = ({ words }: WiredHook, launch: Launch): string =>
    hookLine([launch.node, ...argumentsFor(launch, words)], shell);

  function wiredIn(text: string): Wired[] {
    return (eventsIn(text)?.children ?? []).flatMap(({ children: [name, items] = [] }) =>
      itemsOf(items).flatMap((item) =>
        (isGrouped ? itemsOf(json.member(item, 'hooks')) : [item]).flatMap((handler) => {
          const line = json.member(handler, lineKey);
          const found = line?.type === 'string' ? invocationOf(splitHookLine(line.value)) : null;
          return line && found?.command.startsWith('hook-')
            ? { ...found, event: name?.value, item, handler, line }
            : [];
        }),
      ),
    );
  }

  const hookOf = ({ event, command }: Wired): WiredHook | undefined =>
    list.hooks.find((hook) => hook.event === event && hook.words[0] === command);
  const copiesOf = (hook: WiredHook, text: string): Wired[] => wiredIn(text).filter((wired) => hookOf(wired) === hook);

  /** Another of our commands, wired by hand, would say everything twice. */
  const isSuperseded = (wired: Wired): boolean =>
    !hookOf(wired) && list.hooks.some(({ event }) => event === wired.event);

  /** A line that lacks an absolute path was written by hand, and is not judged. */
  function isOutdated(wired: Wired): boolean {
    const hook = hookOf(wired);
    const { node, bin, archive, config } = wired.launch;
    return !!(hook && node && bin && archive) && wired.line.value !== lineFor(hook, { node, bin, archive, config });
  }

  function withHook(original: string, hook: WiredHook, line: string): string {
    const text = withoutEach(original, (rest) => copiesOf(hook, rest)[1]);
    const [kept] = copiesOf(hook, text);
    // The hook keeps its place, and a timeout or matcher that the person tuned.
    if (kept) return kept.line.value === line ? text : json.withReplaced(text, kept.line, line);
    const { event, matcher, timeout } = hook;
    const handler = { type: 'command', [lineKey]: line };
    const item = isGrouped
      ? { matcher, hooks: [{ ...handler, timeout }] }
      : { matcher, ...handler, timeoutSec: timeout };
    return json.withItem(text, ['hooks', event], item);
  }

  /** Removes hooks one at a time, since each edit moves the rest, and then what only they filled. */
  function withoutEach(original: string, next: (text: string) => Wired | undefined): string {
    let text = original;
    for (let wired = next(text); wired; wired = next(text)) {
      const { event, item, handler } = wired;
      const isShared = item !== handler && itemsOf(handler.parent).length > 1;
      // Approval goes by position, so an empty group holds the place of ours for the groups that follow it.
      const holdsPlace = list.approval !== undefined && item !== itemsOf(item.parent).at(-1);
      text = json.without(text, isShared || holdsPlace ? handler : item);
      text = json.withoutIfEmpty(text, json.member(eventsIn(text), event));
      text = json.withoutIfEmpty(text, eventsIn(text));
    }
    return text;
  }

  return {
    name: 'hooks',

    add(original, { launch }) {
      const hooks = list.hooks.filter((hook) => which === 'all' || copiesOf(hook, original).length > 0);
      const start = isGrouped || original.trim() ? original : `${JSON.stringify(OWN_FILE, null, 2)}\n`;
      const text = hooks.reduce((edited, hook) => withHook(edited, hook, lineFor(hook, launch)), start);
      return which === 'all' ? withoutEach(text, (rest) => wiredIn(rest).find(isSuperseded)) : text;
    },

    remove(original) {
      const text = withoutEach(original, (rest) => wiredIn(rest).at(-1));
      return !isGrouped && JSON.stringify(json.valueAt(text, [])) === JSON.stringify(OWN_FILE) ? '' : text;
    },

    find(text) {
      const wired = wiredIn(text);
      return wired.length > 0 ? wired.map(({ launch }) => launch) : null;
    },

    shown: (text) =>
      wiredIn(text)
        .map(({ event, line }) => `${event}: ${line.value}\n`)
        .join(''),

    flaws: (text) => [
      ...laxity(text, label),
      ...(wiredIn(text).some(isOutdated) ? [OUTDATED] : []),
      ...(list.approval ? unapproved(list.approval, wiredIn(text).map(placed), env) : []),
    ],
  };
}

function placed({ event, item, handler }: Wired): PlacedHook {
  const matcher = json.member(item, 'matcher')?.value;
  return { event, group: indexOf(item), index: indexOf(handler), matcher, handler: fieldsOf(getNodeValue(handler)) };
}

function laxity(text: string, label: string): Flaw[] {
  const line = json.firstLaxLine(text);
  if (line === undefined) return [];
  const problem = `has a comment or a trailing comma at line ${line}. ${label} fires none of its hooks until that is taken out.`;
  return [{ code: 'not-strict-json', problem, remedy: `Edit the file, then restart ${label}.` }];
}
