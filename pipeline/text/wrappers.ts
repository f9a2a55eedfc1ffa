/**
 * What an element around a prompt is for.
 * - `ambient`: it tells the model of its surroundings, and asks for nothing.
 * - `briefing`: the host's own instructions.
 * - `event`: something happened, or another agent wrote.
 * - `words`: it holds what the person typed.
 * - `unknown`: only its shape says that a program wrote it, so it must not be lost.
 */
export type Role = 'ambient' | 'briefing' | 'event' | 'words' | 'unknown';

export interface Wrapper {
  readonly name: string;
  readonly role: Role;
  readonly attributes: string;
  /** Hosts do not escape it, so it is no XML. */
  readonly inside: string;
  readonly whole: string;
}

/** The first match counts. Names are matched with `_` for `-`. */
const ROLES: readonly (readonly [Role, RegExp])[] = [
  ['words', /^user_(?:query|input|message|prompt|request)$/],
  ['ambient', /^(?:ide_|local_command_|environment_(?:context|details)$)|_(?:reminders?|caveat)$/],
  ['ambient', /^(?:task|agent|subagent|bash|system)_notification$/],
  ['ambient', /^(?:user_(?:instructions|prompt_submit_hook)|(?:session_start|additional|goal)_(?:hook|context))$/],
  ['ambient', /^(?:turn_aborted|recommended_plugins|mode_notice|current_datetime|fork_boilerplate|hook_result)$/],
  ['briefing', /^system_(?:prompt|message)$/],
  [
    'briefing',
    /^(?:system|host|harness|hook|workspace|editor|runtime|sandbox)_(?:instructions?|context|notice|info|metadata)$/,
  ],
  ['event', /^(?:teammate|agent|peer|cross_session)_message$|^scheduled_task$|_(?:monitor_event|webhook_activity)$/],
];

/** The name starts in lower case, unlike a JSX component's, and has no namespace. */
const OPENING_TAG = /^<([a-z][a-z\d_-]{0,63}|[A-Z]{2,20}_[A-Z_]{2,40})(\s[^<>]{0,1000})?>/;
const CLOSING_TAG = /<\/([\w-]{1,64})>$/;
/** Most of HTML has names of one word, which need an attribute to be looked at. */
const HTML = new Set(
  `a abbr address article aside audio b blockquote body button canvas caption code dd details dialog div dl dt em fieldset
  figure footer form g h1 h2 h3 h4 h5 h6 head header html i iframe img input label li link main menu meta nav object ol
  option p path picture pre script section select slot small span strong style summary svg table tbody td template text
  textarea tfoot th thead title tr ul video`.split(/\s+/),
);
/** Attributes that only web frameworks and XML files have. */
const MARKUP_ATTRIBUTE = /\s(?:class|className|style|slot|xmlns|on[A-Za-z]+=|v-|ng-|[:@#*[(]|\w+:\w+=)|=\{/;
/** How people name what they paste or spell out. */
const MATERIAL =
  /^(?:pasted|error|example|expected|actual|my|app)_|(?:^|_)(?:logs?|output|errors?|trace|code|snippet|diff|examples?|file|contents?|document|spec|criteria|requirements|constraints|steps|format|config|report|story)$/;
/** How programs name what they add. */
const SUPPLEMENT =
  /(?:^|_)(?:context|instructions?|notification|notice|event|message|info|metadata|state|environment|preamble|rules)$/;
/** A line such as "Another session sent a message:", which speaks of nobody in the first person and asks nothing. */
const LEAD_IN =
  /^(?=(?:an?|another|the|new|incoming|message|context)\b)(?!.*\b(?:I|me|my|we|our|why|what|how|but|fix)\b).*\b(?:sent|arrived|received|provided|injected|posted|(?:message|event|notification) from)\b.*:$/i;
const LEAD_IN_CHARACTERS = 160;

/** Takes the elements that a program put before and after the words. One between the words is the person's own. */
export function unwrap(text: string): { words: string; wrappers: Wrapper[] } {
  const [before, after]: [Wrapper[], Wrapper[]] = [[], []];
  let rest = text;
  for (let found = leading(rest); found; found = leading(rest)) {
    before.push(found.wrapper);
    rest = found.rest;
  }
  for (let found = trailing(rest); found; found = trailing(rest)) {
    after.push(found.wrapper);
    rest = found.rest;
  }
  return { words: rest, wrappers: [...before, ...after.reverse()] };
}

/** Whether a text starts with a wrapper's opening tag. A title is cut long before the closing one. */
export function startsWithWrapper(text: string): boolean {
  const name = /^<([\w-]+)/.exec(text)?.[1];
  return name !== undefined && (knownRole(name) !== undefined || (/[_-]/.test(name) && SUPPLEMENT.test(plain(name))));
}

interface Found {
  readonly wrapper: Wrapper;
  readonly rest: string;
}

function leading(text: string): Found | null {
  let front = text.trimStart();
  const announced = !front.startsWith('<');
  if (announced) {
    const lineEnd = front.slice(0, LEAD_IN_CHARACTERS).indexOf('\n');
    if (lineEnd < 0 || !LEAD_IN.test(front.slice(0, lineEnd).trimEnd())) return null;
    front = front.slice(lineEnd).trimStart();
  }
  const wrapper = elementAt(front);
  if (!wrapper) return null;
  const rest = front.slice(wrapper.whole.length);
  if (wrapper.role === 'unknown') {
    const endsLine = /^[ \t\r]*(?:\n|$)/.test(rest);
    if (!endsLine || isPersons(wrapper, rest) || (announced && !SUPPLEMENT.test(plain(wrapper.name)))) return null;
  }
  return { wrapper, rest: rest.trimStart() };
}

function trailing(text: string): Found | null {
  const body = text.trimEnd();
  const name = body.endsWith('>') ? CLOSING_TAG.exec(body.slice(-70))?.[1] : undefined;
  const start = name === undefined ? -1 : body.lastIndexOf(`\n<${name}`);
  const wrapper = start < 0 ? null : elementAt(body.slice(start + 1));
  if (!wrapper || start + 1 + wrapper.whole.length < body.length) return null;
  const rest = body.slice(0, start).trimEnd();
  // After a colon or in an open code fence, the person is showing it.
  if (rest.endsWith(':') || /```\w*$/.test(rest.slice(-20))) return null;
  return wrapper.role === 'unknown' && isPersons(wrapper, rest) ? null : { wrapper, rest };
}

/** The whole element at the start of a text, if its tag reads like a program's. */
function elementAt(text: string): Wrapper | null {
  const [tag, name, attributes = ''] = OPENING_TAG.exec(text) ?? [];
  if (tag === undefined || name === undefined || HTML.has(name)) return null;
  const role = knownRole(name) ?? (/[_-]/.test(name) || attributes.includes('=') ? 'unknown' : undefined);
  const end = role === undefined ? -1 : text.indexOf(`</${name}>`, tag.length);
  if (role === undefined || end < 0) return null;
  return { name, role, attributes, inside: text.slice(tag.length, end), whole: text.slice(0, end + name.length + 3) };
}

const NEARBY_CHARACTERS = 500;

/** Whether an element is markup or material of the person's, by itself or by the words around it. */
function isPersons({ name, attributes, inside }: Wrapper, words: string): boolean {
  if (MATERIAL.test(plain(name)) || MARKUP_ATTRIBUTE.test(attributes) || inside.trim() === '') return true;
  const child = /^<([\w:-]+)/.exec(inside.trimStart())?.[1];
  if (child !== undefined && (HTML.has(child) || /^[A-Z]/.test(child))) return true;
  const nearby = `${words.slice(0, NEARBY_CHARACTERS)} ${words.slice(-NEARBY_CHARACTERS)}`;
  // Words that name the element are about it. A sibling's tag does not count.
  if (/[_-]/.test(name) && new RegExp(`(?<![<\\/\\w-])${name}\\b|[^\\n] <${name}>`).test(nearby)) return true;
  if (SUPPLEMENT.test(plain(name))) return false;
  return child !== undefined || /\b(?:xml|html|element|tag|component|markup|template|render\w*)\b/i.test(nearby);
}

function knownRole(name: string): Role | undefined {
  const key = plain(name);
  return ROLES.find(([, names]) => names.test(key))?.[0];
}

function plain(name: string): string {
  return name.toLowerCase().replaceAll('-', '_');
}
