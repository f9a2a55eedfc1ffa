import { Files, SearchX } from 'lucide-preact';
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
import { changed, useParameters } from '../state/address.js';
import { useApi, useLimit } from '../state/load.js';
import { FileHistory } from './file-history.js';

export function FilesView(): JSX.Element {
  const { path } = useParameters();
  useTitle(path ? splitPath(path).name : 'Files');
  return (
    <Split title="Files" list={<FileList />} back={path !== undefined && changed({ path: null })}>
      {path ? (
        <FileHistory key={path} path={path} />
      ) : (
        <Notice icon={Files} title="Open a file to see its history">
          <p>Every change that any agent made to it, with the diff and the prompt that asked for it.</p>
        </Notice>
      )}
    </Split>
  );
}

function FileList(): JSX.Element {
  const { q, path } = useParameters();
  const selection = { q, ...useFilters() };
  const [limit, showMore] = useLimit(100, selection);
  const loaded = useApi<EditedFile[]>('/files', { ...selection, limit });
  return (
    <List searchLabel="Find a changed file" filters={<Filters />} loading={loaded.loading}>
      <Show loaded={loaded}>
        {(files) => (
          <>
            {files.map((file) => (
              <FileRow key={`${file.project} ${file.full_path}`} file={file} current={file.full_path === path} />
            ))}
            {files.length === limit && <MoreButton onClick={showMore} />}
            {files.length === 0 && (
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

function FileRow({ file, current }: { file: EditedFile; current: boolean }): JSX.Element {
  const { name, folder } = splitPath(file.path);
  return (
    <Row href={changed({ path: file.full_path })} current={current}>
      <p class="row-title">
        <span class="clip">{name}</span>
        <LineCounts of={file} />
        <Time at={file.updated_at} />
      </p>
      <p class="facts clip">
        <span>{counted(file.sessions, 'session')}</span>
        {file.project !== null && <span>{safeLine(file.project)}</span>}
        {folder && <span>{folder}</span>}
      </p>
    </Row>
  );
}
