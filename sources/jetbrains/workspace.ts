import type { Facts } from '../../pipeline/model.js';
import { isAbsolute, withoutFileScheme } from '../../pipeline/paths/logged-paths.js';
import type { Batch } from '../../pipeline/ports.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { claims } from '../decoders/claim.js';
import { nonBlankOf } from '../io/fields.js';
import type { FileState } from '../io/files.js';
import { readXmlFile } from '../io/xml-file.js';
import { descendants, type Fragment, fragments, optionValue, parseElement, type XmlElement } from '../io/xml-tree.js';
import { decodeChat } from './chat.js';
import { expandMacros } from './macros.js';
import { FROM_WORKSPACE } from './ranks.js';

export interface Workspace {
  readonly file: FileState;
  /** The IDE, and the project if a list of recent ones has it. */
  readonly facts: Facts;
  readonly version: number;
  readonly home: string;
}

const CHATS = 'ChatSessionStateTemp';
const COMPONENT_NAME = /^<component\s[^>]{0,200}?\bname\s*=\s*["']([^"']*)/;

export function* readWorkspace(workspace: Workspace, report: ReadReport): Iterable<Batch> {
  const text = readXmlFile(workspace.file, 'project', 'SerializedChat', report);
  if (text !== null) yield* decodeWorkspace(text, workspace, report);
}

export function* decodeWorkspace(text: string, workspace: Workspace, report: ReadReport): Iterable<Batch> {
  const { file, version, home } = workspace;
  const components = [...fragments({ text, line: 1 }, 'component')];
  const named = (name: string): Fragment[] => components.filter((part) => COMPONENT_NAME.exec(part.text)?.[1] === name);
  const parsed = (name: string): XmlElement | null => {
    const [component] = named(name);
    return component ? parseElement(component, file.path, report) : null;
  };
  const hints = workspace.facts.projectDir
    ? {}
    : claims([FROM_WORKSPACE], {
        projectDir: shownFolder(parsed('ProjectView'), home),
        projectName: bookmarkGroup(parsed('BookmarksManager')),
      });
  const facts = { ...hints, ...workspace.facts };
  const context = { facts, version, macros: { USER_HOME: home, PROJECT_DIR: facts.projectDir?.value } };

  const stores = named(CHATS);
  if (stores.length === 0 && /<SerializedChat[\s>]/.test(text)) {
    report.damage(file.path, null, 'bad-xml', `chats stand outside the ${CHATS} component`);
  }
  for (const store of stores) {
    let chats = 0;
    for (const fragment of fragments(store, 'SerializedChat')) {
      chats++;
      const chat = parseElement(fragment, file.path, report);
      const batch = chat && decodeChat(chat, context);
      if (batch) yield batch;
      else if (chat?.children.length)
        report.damage(file.path, fragment.line, 'bad-chat', 'a chat has no uid, so it cannot be told from others');
    }
    if ((store.text.match(/<\/SerializedChat\s*>/g)?.length ?? 0) > chats) {
      report.damage(file.path, store.line, 'bad-xml', 'not well-formed XML: a chat has lost its opening tag');
    }
  }
}

/** The first folder that the Project tool window had open is nearly always the project's own. */
function shownFolder(view: XmlElement | null, home: string): string | null {
  for (const item of descendants(view, 'item')) {
    const url = /^dir\{(file:\/\/.*)\}$/.exec(item.attributes.name ?? '')?.[1];
    if (url === undefined) continue;
    const path = withoutFileScheme(expandMacros(url, { USER_HOME: home }));
    return isAbsolute(path) ? path : null;
  }
  return null;
}

/** The IDE names the first group of bookmarks after the project. */
function bookmarkGroup(bookmarks: XmlElement | null): string | null {
  const [group] = descendants(bookmarks, 'GroupState');
  return nonBlankOf(optionValue(group, 'name'));
}
