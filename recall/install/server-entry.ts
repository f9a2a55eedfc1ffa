import { UserError } from '../../pipeline/errors.js';
import { type Fields, fieldsOf, textOf } from '../../sources/io/fields.js';
import type { McpConfigFile } from '../../sources/source.js';
import { argumentsFor, invocationOf } from './command-line.js';
import type { Launch, Piece } from './piece.js';
import * as json from './text/json.js';
import * as toml from './text/toml.js';

type Path = readonly string[];

/** Reads and edits one format, and leaves the rest of the text as it is. */
interface Editor {
  valueAt(text: string, path: Path): unknown;
  withValue(text: string, path: Path, value: unknown): string;
  without(text: string, path: Path): string;
}

const EDITORS: Record<McpConfigFile['format'], Editor> = {
  json: { valueAt: json.valueAt, withValue: json.withValue, without: json.withoutKey },
  toml,
};

const NAME = 'deja';
/** The keys of an entry that say what to start. A repair changes no other, so that an `env` or a timeout survives. */
const LAUNCH_KEYS = ['command', 'args'];

/** An entry under our name. */
interface Entry {
  readonly path: Path;
  /** Where its launch keys are. */
  readonly launchPath: Path;
  readonly fields: Fields;
  /** Undefined if it starts another program. */
  readonly launch: Partial<Launch> | undefined;
}

/** The server `deja` in an agent's list of MCP servers. */
export function serverEntry(file: McpConfigFile): Piece {
  const { valueAt, withValue, without } = EDITORS[file.format];

  function entriesIn(text: string): Entry[] {
    return [file.keys, ...(file.otherKeys ?? [])].flatMap((keys) => {
      const path = [...keys, NAME];
      const entry = valueAt(text, path);
      if (entry === undefined) return [];
      const nest = file.nestedIn && fieldsOf(entry)[file.nestedIn] ? [file.nestedIn] : [];
      const fields = fieldsOf(nest.reduce<unknown>((outer, key) => fieldsOf(outer)[key], entry));
      const words = LAUNCH_KEYS.flatMap((key) => fields[key] ?? []).map((word) => textOf(word) ?? '');
      const found = invocationOf(words);
      return {
        path,
        launchPath: [...path, ...nest],
        fields,
        launch: found?.command === 'mcp' ? found.launch : undefined,
      };
    });
  }

  const lackedBy = ({ fields }: Entry): string[] => file.wantedKeys?.filter((key) => !(key in fields)) ?? [];

  /** The person may have given our entry an `env` too, so a key is shown only if `install` writes it so. */
  function shownEntry({ path, launchPath, fields, launch }: Entry): string {
    if (!launch) return `(${path.join('.')}, which belongs to another program)\n`;
    const written = file.entry('', []);
    const ours = Object.entries(fields).filter(
      ([key, value]) => LAUNCH_KEYS.includes(key) || JSON.stringify(value) === JSON.stringify(written[key]),
    );
    return withValue('', launchPath, Object.fromEntries(ours));
  }

  return {
    name: 'server',

    add(text, { launch, force }) {
      const wanted = file.entry(launch.node, argumentsFor(launch, ['mcp']));
      const entries = entriesIn(text);
      if (entries.length === 0) return withValue(text, [...file.keys, NAME], wanted);
      if (!force && entries.some((entry) => !entry.launch)) {
        throw new UserError(
          `has a server named "${NAME}" that belongs to another program. Pass --force to replace it.`,
        );
      }
      const edits = entries.flatMap((entry): [Path, unknown][] =>
        entry.launch
          ? [...LAUNCH_KEYS, ...lackedBy(entry)]
              .filter((key) => key in wanted)
              .map((key) => [[...entry.launchPath, key], wanted[key]])
          : [[entry.path, wanted]],
      );
      return edits.reduce((edited, [path, value]) => withValue(edited, path, value), text);
    },

    remove: (text) => entriesIn(text).reduce((rest, { path, launch }) => (launch ? without(rest, path) : rest), text),

    find(text) {
      const launches = entriesIn(text).flatMap(({ launch }) => launch ?? []);
      return launches.length > 0 ? launches : null;
    },

    shown: (text) => entriesIn(text).map(shownEntry).join(''),

    flaws: (text) =>
      entriesIn(text)
        .flatMap((entry) => (entry.launch ? lackedBy(entry) : []))
        .map((key) => ({ code: 'outdated', problem: `has no "${key}" for the server "${NAME}".` })),
  };
}
