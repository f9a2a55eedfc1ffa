import { Files, GitCommitHorizontal, SearchX } from 'lucide-preact';
import type { JSX } from 'preact';
import { counted } from '../../../display/format.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { EditedFile } from '../../../query/viewer/files.js';
import { LineCounts } from '../../look/parts.js';
import { splitPath } from '../../look/split-path.js';
import { MoreButton } from '../parts/buttons.js';
import { Filters, useFilters } from '../parts/filters.js';
import { Time, useTitle } from '../parts/labels.js';
import { List, Row } from '../parts/list.js';
import { Notice, Show } from '../parts/notice.js';
import { Split } from '../parts/split.js';
import { useSteadyOrder } from '../parts/steady-order.js';
import { navigate, useParameters } from '../state/address.js';
import { useApi } from '../state/load.js';
import { useShown } from '../state/place.js';
import { FileHistory } from './file-history.js';
import { opening } from './links.js';
import { usePaste } from './paste.js';
import { targetIn } from './why-target.js';
import { WhyView } from './why-view.js';

export function FilesView(): JSX.Element {
  const { path, why } = useParameters();
  useTitle(why ? `Why ${safeLine(why)}` : path ? splitPath(path).name : 'Files');
  usePaste((text, field) => {
    const target = targetIn(text);
    if (target === null || (field && field.type !== 'search')) return false;
    navigate(opening({ q: target, why: target }));
    return true;
  });
  return (
    <Split title="Files" list={<FileList />} back={Boolean(path || why) && opening({})}>
      {why ? (
        <WhyView key={why} target={why} />
      ) : path ? (
        <FileHistory key={path} path={path} />
      ) : (
        <Notice icon={Files} title="Open a file to see its history">
          <p>Every change that any agent made to it, with the diff and the prompt that asked for it.</p>
          <p>
            To see why a change was made, type or paste a commit, a range such as <code>main..HEAD</code>, or lines such
            as <code>FILE:40-60</code> in the search field. Try <a href={opening({ why: 'HEAD' })}>the latest commit</a>
            .
          </p>
        </Notice>
      )}
    </Split>
  );
}

function FileList(): JSX.Element {
  const { q = '', path, why } = useParameters();
  const named = targetIn(q);
  const selection = { q: named ?? q, ...useFilters() };
  const [limit, showMore] = useShown('files', selection, 100);
  const loaded = useApi<EditedFile[]>('/files', { ...selection, limit });
  const files = useSteadyOrder(loaded.data ?? [], ({ full_path }) => full_path, selection);
  // One word that is in no file's name may be a branch or a tag.
  const target = named ?? (loaded.data?.length === 0 && /^\S{1,200}$/.test(q.trim()) ? q.trim() : null);
  return (
    <List searchLabel="Find a file, a commit or FILE:42" filters={<Filters />} loading={loaded.loading}>
      {target !== null && <WhyRow target={target} current={target === why} />}
      <Show loaded={loaded}>
        {() => (
          <>
            {files.map((file) => (
              <FileRow key={`${file.project} ${file.full_path}`} file={file} current={file.full_path === path} />
            ))}
            {files.length === limit && <MoreButton onClick={showMore} />}
            {files.length === 0 && named === null && (
              <Notice icon={SearchX} title="No changed file matches">
                <p>Try a part of its name, or loosen the filters.</p>
              </Notice>
            )}
          </>
        )}
      </Show>
    </List>
  );
}

function WhyRow({ target, current }: { target: string; current: boolean }): JSX.Element {
  return (
    <Row href={opening({ why: target })} current={current}>
      <p class="row-title">
        <span class="clip">Why {safeLine(target)}</span>
        <GitCommitHorizontal />
      </p>
      <p class="facts">The sessions and turns that wrote it</p>
    </Row>
  );
}

function FileRow({ file, current }: { file: EditedFile; current: boolean }): JSX.Element {
  const { name, folder } = splitPath(file.path);
  return (
    <Row href={opening({ path: file.full_path })} current={current} place={file.full_path}>
      <p class="row-title">
        <span class="two-lines">{name}</span>
        <LineCounts of={file} />
        <Time at={file.updated_at} />
      </p>
      <p class="facts">
        <span>{counted(file.sessions, 'session')}</span>
        {file.project !== null && <span>{safeLine(file.project)}</span>}
        {folder && <span>{folder}</span>}
      </p>
      {file.checkout !== null && <p class="facts">in {safeLine(file.checkout)}</p>}
    </Row>
  );
}
