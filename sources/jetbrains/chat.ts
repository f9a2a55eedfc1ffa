import { hashOf } from '../../pipeline/hash.js';
import type { Facts, Item, Update } from '../../pipeline/model.js';
import { withoutFileScheme } from '../../pipeline/paths/logged-paths.js';
import type { Batch } from '../../pipeline/ports.js';
import { claims } from '../decoders/claim.js';
import { attachmentItem } from '../decoders/dialogue.js';
import { proposalItems } from '../decoders/offered-patches.js';
import { RepeatCounter } from '../decoders/steps.js';
import { nonBlankOf, timeOf } from '../io/fields.js';
import { descendants, option, optionValue, type XmlElement } from '../io/xml-tree.js';
import { promptItems, promptNamer, promptStep } from './agent-prompts.js';
import { belowProject, expandMacros, type Macros } from './macros.js';
import { FROM_WORKSPACE, START_AS_LOGGED, START_FROM_LAST_CHANGE } from './ranks.js';

/** What the chats of one workspace file share. */
export interface ChatContext {
  readonly facts: Facts;
  readonly macros: Macros;
  /** The IDE's version as a number, so that the newer of two equal copies wins. */
  readonly version: number;
}

const AGENT_PREFIX = 'agent_';
/** Ways to open a chat in which the person types the first prompt. The others are IDE actions, such as "explain". */
const OPENED_BY_HAND = /^(?:NEW_CHAT|CUSTOM_CHAT|$)/;

/** Decodes a `SerializedChat`; null if it has no uid, which is written last. */
export function decodeChat(chat: XmlElement, context: ChatContext): Batch | null {
  const uid = nonBlankOf(optionValue(chat, 'uid'))?.toWellFormed() ?? null;
  if (uid === null) return null;
  const statistics = option(chat, 'statisticInformation')?.children[0];
  const messages = [...descendants(option(chat, 'messages'), 'SerializedChatMessage')];
  const modifiedAt = timeOf(optionValue(chat, 'modifiedAt'));
  const modelId = nonBlankOf(optionValue(chat, 'chatModelId'));
  const agent = modelId?.startsWith(AGENT_PREFIX) ? modelId.slice(AGENT_PREFIX.length) : null;
  const title = nonBlankOf(optionValue(option(chat, 'title')?.children[0], 'text'));
  // A copy can be continued while its `modifiedAt` stays the same.
  const own = claims([FROM_WORKSPACE, modifiedAt ?? 0, messages.length, context.version], {
    title: title && expandMacros(title, context.macros),
    agent,
    model: agent === null ? modelId : null,
    modifiedAt,
  });
  const startedAt = timeOf(optionValue(statistics, 'timestamp'));
  // Without a start of its own, the earliest `modifiedAt` seen is the nearest to it.
  const start = claims(startedAt ? [START_AS_LOGGED] : [START_FROM_LAST_CHANGE, -(modifiedAt ?? 0)], {
    startedAt: startedAt ?? modifiedAt,
  });
  const openedByAction = !OPENED_BY_HAND.test(optionValue(statistics, 'sourceActionType') ?? '');
  const steps = decodeMessages(messages, context.macros, { byText: agent !== null, openedByAction });
  // A reading that knows the project expands its macro, and so counts as later than one that does not.
  const revision = { ordinal: Number(context.facts.projectDir !== undefined), revisedAt: modifiedAt };
  const updates = steps.flatMap(({ step, alias, items }, index): Update[] => {
    const message = messages[index];
    if (message?.intact) return [{ step, alias, items, ...revision }];
    // What is left of a damaged message must neither replace its archived copy nor, without a uid, stand beside it.
    return optionValue(message, 'uid') === null ? [] : [{ step, alias, items, ordinal: -1 }];
  });
  return {
    sessionId: `jetbrains:${bareUid(uid)}`,
    facts: { ...context.facts, ...own, ...start },
    updates,
  };
}

function decodeMessages(
  messages: readonly XmlElement[],
  macros: Macros,
  { byText, openedByAction }: { byText: boolean; openedByAction: boolean },
): Omit<Update, 'ordinal'>[] {
  const namePrompt = promptNamer();
  const occurrences = new RepeatCounter();
  return messages.map((message, index) => {
    const shown = nonBlankOf(optionValue(message, 'displayContent'));
    const internal = nonBlankOf(optionValue(message, 'internalContent'));
    const text = expandMacros(shown ?? internal ?? '', macros);
    const author = optionValue(message, 'author');
    const uid = nonBlankOf(optionValue(message, 'uid'));
    const step = `message:${uid === null ? occurrences.next(hashOf(author, shown ?? internal)) : bareUid(uid)}`;
    if (author === 'Assistant') return { step, items: answerItems(text) };

    const fromTemplate = index === 0 && openedByAction && internal !== null && internal !== shown;
    const generated = shown === null || author === 'System' || fromTemplate;
    const attachments = [...descendants(option(message, 'attachments'), 'SerializedChatAttachment')];
    const items = promptItems(
      text,
      generated,
      attachments.map((attachment) => attachmentIn(attachment, macros)),
    );
    const names = namePrompt(text);
    return byText ? { ...promptStep(names), items } : { step, alias: names.step, items };
  });
}

function answerItems(text: string): Item[] {
  const proposals = proposalItems(text).map((item) => ({ ...item, path: belowProject(item.path ?? '') }));
  return [{ kind: 'answer', text }, ...proposals];
}

function attachmentIn(attachment: XmlElement, macros: Macros): Item {
  const [text, url, name] = ['text', 'url', 'name'].map((field) => {
    const value = nonBlankOf(optionValue(attachment, field));
    return value && expandMacros(value, macros);
  });
  return attachmentItem(url ? belowProject(withoutFileScheme(url)) : null, text, name);
}

/** Most versions write `UUID(uuid=…)`, some the bare id. */
function bareUid(uid: string): string {
  return /^UUID\(uuid=(.*)\)$/.exec(uid)?.[1] ?? uid.trim();
}
