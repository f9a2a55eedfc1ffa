import { CircleHelp, History, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { counted, grouped } from '../../../display/format.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import { planIn } from '../../../pipeline/text/speakers.js';
import type { MappedEntry, SessionMap } from '../../../query/viewer/session-map.js';
import { LineCounts } from '../../look/parts.js';
import { splitPath } from '../../look/split-path.js';
import { type Choice, IconButton, Segments } from '../parts/buttons.js';
import { changed, link, useParameters } from '../state/address.js';
import { useScrollPlace } from '../state/scroll-place.js';
import type { Panel, Tab } from './use-panel.js';
import type { Reading } from './use-reading.js';

interface PanelProps {
  readonly map: SessionMap;
  /** Those that the filter keeps. */
  readonly places: readonly MappedEntry[];
  readonly reading: Reading;
  readonly panel: Panel;
}

export function SidePanel(props: PanelProps): JSX.Element {
  const { map, panel } = props;
  const tabs: Choice<Tab>[] = [
    { value: 'prompts', label: 'Prompts', count: grouped(map.outline.length) },
    { value: 'files', label: 'Changed files', count: grouped(map.files.length) },
    { value: 'commits', label: 'Commits', count: grouped(map.commits.length) },
  ];
  const box = useRef<HTMLElement>(null);
  // A pick can close the panel, which would take the focus with it.
  useLayoutEffect(() => {
    const element = box.current;
    return () => {
      if (!element?.contains(document.activeElement)) return;
      requestAnimationFrame(() => document.querySelector<HTMLElement>('.entries')?.focus({ preventScroll: true }));
    };
  }, []);
  return (
    <aside ref={box} class="side-panel" aria-label="Prompts, files and commits">
      <div class="panel-head">
        <Segments<Tab> label="Side panel" choices={tabs} value={panel.tab ?? undefined} onChange={panel.open} />
        <IconButton icon={X} label="Close the panel" onClick={panel.close} />
      </div>
      {panel.tab === 'prompts' && <Outline {...props} />}
      {panel.tab === 'files' && <ChangedFiles {...props} />}
      {panel.tab === 'commits' && <Commits {...props} />}
    </aside>
  );
}

/** The parameters that would keep an entry from being seen. */
function inTheWayOf(id: string, { places, panel }: PanelProps): Record<string, null> {
  const isShown = places.some(({ entry_id }) => entry_id === id);
  return { ...(!isShown && { show: null, file: null }), ...(panel.covers && { panel: null }) };
}

function Outline(props: PanelProps): JSX.Element {
  const { map, reading } = props;
  const { outline, places } = map;
  const list = useRef<HTMLOListElement>(null);
  const current = useMemo(() => {
    const index = places.findIndex(({ entry_id }) => entry_id === reading.position);
    return places.findLast(({ kind }, n) => kind === 'prompt' && n <= index)?.entry_id;
  }, [places, reading.position]);
  useEffect(() => {
    list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [current]);
  if (outline.length === 0) return <p class="panel-note">This session has no prompt.</p>;
  return (
    <ol ref={list} class="outline">
      {outline.map(({ entry_id, text, commands, failures, edits }) => (
        <li key={entry_id}>
          <button
            type="button"
            class="row"
            aria-current={entry_id === current || undefined}
            onClick={() => reading.open(entry_id, inTheWayOf(entry_id, props))}
          >
            <span class="two-lines">
              {safeLine(planIn(text ?? '')?.replace(/^#+ /, '') ?? text ?? '') || '(no text)'}
            </span>
            <span class="facts">
              {commands > 0 && <span>{counted(commands, 'command')}</span>}
              {failures > 0 && <span class="removed">{grouped(failures)} failed</span>}
              {edits > 0 && <span>{counted(edits, 'edit')}</span>}
            </span>
          </button>
        </li>
      ))}
    </ol>
  );
}

function Commits(props: PanelProps): JSX.Element {
  const { commits, session } = props.map;
  const box = useScrollPlace('commits', session.session_id, true);
  if (commits.length === 0) return <p class="panel-note">No command of the agent’s printed a commit.</p>;
  return (
    <div ref={box} class="panel-list">
      <ol class="commits">
        {commits.map(({ entry_id, seq, commit, subject, git_branch }) => (
          <li key={`${entry_id} ${commit}`}>
            <a
              class="row to-entry"
              href={changed({ ...inTheWayOf(entry_id, props), at: entry_id })}
              title={safeLine(subject)}
              aria-current={entry_id === props.reading.target?.id || undefined}
            >
              <span class="two-lines">{safeLine(subject)}</span>
              <p class="facts clip">
                <code>{commit.slice(0, 9)}</code>
                <span>#{seq}</span>
                {git_branch !== null && <span>{safeLine(git_branch)}</span>}
              </p>
            </a>
            <a
              class="icon-button"
              href={link('/files', { why: commit, in: session.project_dir })}
              title="Why it was made"
              aria-label={`Why ${commit} was made`}
            >
              <CircleHelp />
            </a>
          </li>
        ))}
      </ol>
    </div>
  );
}

function ChangedFiles({ map: { files, session }, panel }: PanelProps): JSX.Element {
  const { file: open } = useParameters();
  const box = useScrollPlace('changed files', session.session_id, true);
  if (files.length === 0) return <p class="panel-note">This session changed no file.</p>;
  return (
    <div ref={box} class="panel-list">
      <ul class="changed-files">
        {files.map((file) => {
          const { name, folder } = splitPath(file.path);
          return (
            <li key={file.path}>
              <a
                class="row"
                href={changed({ file: file.path, show: null, ...(panel.covers && { panel: null }) })}
                title={file.path}
                aria-current={file.path === open || undefined}
              >
                <p class="row-title">
                  <span class="clip">{name}</span>
                  <LineCounts of={file} />
                </p>
                <p class="facts clip path">
                  <bdi>{folder}</bdi>
                </p>
              </a>
              <a
                class="icon-button"
                href={link('/files', { path: file.full_path })}
                title="Its changes in all sessions"
                aria-label={`The changes of ${name} in all sessions`}
              >
                <History />
              </a>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
