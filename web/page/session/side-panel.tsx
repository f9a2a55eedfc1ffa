import { History } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { counted, grouped } from '../../../display/format.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { ChangedFile, SessionMap } from '../../../query/viewer/session-map.js';
import { LineCounts } from '../../look/parts.js';
import { splitPath } from '../../look/split-path.js';
import { Segments } from '../parts/buttons.js';
import { changed, link, navigate, useParameters } from '../state/address.js';
import type { Target } from './entry-list.js';

interface PanelProps {
  readonly map: SessionMap;
  readonly position: number;
  goTo(target: Target): void;
}

export function SidePanel(props: PanelProps): JSX.Element {
  const { outline, files } = props.map;
  const [tab, setTab] = useState(useParameters().file ? 'files' : 'prompts');
  const tabs = [
    { value: 'prompts', label: 'Prompts', count: grouped(outline.length) },
    { value: 'files', label: 'Changed files', count: grouped(files.length) },
  ];
  return (
    <aside class="side-panel" aria-label="Prompts and files">
      <Segments label="Side panel" choices={tabs} value={tab} onChange={setTab} />
      {tab === 'prompts' ? <Outline {...props} /> : <ChangedFiles files={files} />}
    </aside>
  );
}

function Outline({ map: { outline }, position, goTo }: PanelProps): JSX.Element {
  const list = useRef<HTMLOListElement>(null);
  const { show, file } = useParameters();
  const current = outline.findLast(({ seq }) => seq <= position);
  useEffect(() => list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' }), [current]);
  const open = (seq: number): void => {
    // A filter may hide the prompt.
    if (show || file) navigate(changed({ show: null, file: null }));
    goTo({ seq });
  };
  if (outline.length === 0) return <p class="panel-note">This session has no prompt.</p>;
  return (
    <ol ref={list} class="outline">
      {outline.map((prompt) => (
        <li key={prompt.seq}>
          <button
            type="button"
            class="row"
            aria-current={prompt === current || undefined}
            onClick={() => open(prompt.seq)}
          >
            <span class="two-lines">{safeLine(prompt.text ?? '') || '(no text)'}</span>
            <span class="facts">
              {prompt.commands > 0 && <span>{counted(prompt.commands, 'command')}</span>}
              {prompt.failures > 0 && <span class="removed">{grouped(prompt.failures)} failed</span>}
              {prompt.edits > 0 && <span>{counted(prompt.edits, 'edit')}</span>}
            </span>
          </button>
        </li>
      ))}
    </ol>
  );
}

function ChangedFiles({ files }: { files: readonly ChangedFile[] }): JSX.Element {
  const { file: open } = useParameters();
  if (files.length === 0) return <p class="panel-note">This session changed no file.</p>;
  return (
    <ul class="changed-files">
      {files.map((file) => {
        const { name, folder } = splitPath(file.path);
        return (
          <li key={file.path}>
            <a
              class="row"
              href={changed({ file: file.path, show: null })}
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
  );
}
