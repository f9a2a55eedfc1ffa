import type { Item } from '../../pipeline/model.js';
import { orImageNote } from '../decoders/image-prompt.js';
import { insideTag, promptItems, withoutLeadingTags } from '../decoders/prompt-text.js';
import { fieldsOf, joined, listOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';

/** Codex tells the model these things in the person's name. */
const INJECTED_TAGS = [
  'environment_context',
  'user_instructions',
  'turn_aborted',
  'subagent_notification',
  'skill',
  'recommended_plugins',
  'goal_context',
  'in-app-browser-context',
  'external_codex_apps_open_page',
];
const PROJECT_RULES = /^# AGENTS\.md instructions for /;
/** An editor or the desktop app puts sections of context in front of this line. */
const REQUEST = /^## My request(?: for Codex)?:/m;
/** How such a section starts. Without one, the shorter line is a heading of the person's own. */
const SECTION = /^\s*# [^\n]{1,80}:[^\S\n]*\n/;
const MENTIONED_FILES = /^# Files (?:mentioned|pasted) by the user:/;
const FILE = /^## (.{1,300}?): (?:[A-Za-z]:)?[\\/]/gm;
const COMMENTS = /^# (?:Diff|Browser) comments:/;

/** What the person asked, without what Codex and its apps put around it. */
export function requestItems(parts: readonly string[], hasImage: boolean): Item[] {
  const split = parts.map(splitRequest);
  const sections = split.flatMap(({ context }) => context.split(/^(?=# )/m));
  const items = promptItems([...sections.flatMap(commentsIn), ...split.map(({ request }) => request)]);
  const [prompt, ...attachments] = items;
  const text = orImageNote(prompt?.text ?? '', hasImage) || sections.flatMap(filesIn).join('\n');
  return [{ kind: 'prompt', text }, ...attachments];
}

function splitRequest(part: string): { context: string; request: string } {
  const text = PROJECT_RULES.test(part) ? '' : withoutLeadingTags(part, INJECTED_TAGS);
  const line = REQUEST.exec(text);
  const context = text.slice(0, line?.index);
  const isCodexs =
    line && (line[0].includes('Codex') || (context.trim() === '' ? text !== part : SECTION.test(context)));
  return isCodexs
    ? { context, request: text.slice(line.index + line[0].length).trimStart() }
    : { context: '', request: text };
}

/** A message of nothing but files still starts a turn. */
function filesIn(section: string): string[] {
  if (!MENTIONED_FILES.test(section)) return [];
  return [...section.matchAll(FILE)].map(([, name]) => `[attachment: ${name}]`);
}

/** What the person wrote beside a line of a diff, a part of a page or a passage of an answer. */
function commentsIn(section: string): string[] {
  if (COMMENTS.test(section)) {
    return section.split(/^## (?:User )?Comment \d+$/m).flatMap((comment) => {
      const label = /^Comment:\s/m.exec(comment);
      return label ? comment.slice(label.index + label[0].length).trim() : [];
    });
  }
  const annotations = insideTag(section, 'response-annotations');
  const { list } = fieldsOf(annotations && parseRecord(`{"list":${annotations}}`));
  return listOf(list).flatMap((note) => joined(fieldsOf(note).annotation) ?? []);
}
