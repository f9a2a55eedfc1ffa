import { costText } from '../../display/cost.js';
import { percent, UNNAMED } from '../../display/figures.js';
import { shortName } from '../../display/fit.js';
import { counted, grouped, localDay } from '../../display/format.js';
import type { EditedFile, FailingCommand, TopSession } from '../../query/stats/report.js';
import { periodName } from '../charts/measures.js';
import { type Content, type Html, html } from '../look/html.js';

interface Row {
  readonly name: Content;
  readonly details: readonly Content[];
  readonly figure: Content;
  readonly remark: Content;
}

function list(rows: readonly Row[]): Html {
  const items = rows.map(
    ({ name, details, figure, remark }) => html`
      <li>
        <div class="name">${name}</div>
        <div class="figure">${figure}</div>
        <div class="details">${details.map((detail) => detail !== null && html`<bdi>${detail}</bdi> `)}</div>
        <div class="remark">${remark}</div>
      </li>`,
  );
  return html`<ol class="list">${items}</ol>`;
}

export function commandList(commands: readonly FailingCommand[]): Html {
  return list(
    commands.map(({ command, project, runs, failures }) => ({
      name: html`<code title="${command}">${command}</code>`,
      details: [shortName(project ?? UNNAMED.project)],
      figure: `${grouped(failures)} of ${counted(runs, 'run')}`,
      remark: html`<span class="meter"><i style="width:${Math.ceil((100 * failures) / runs)}%"></i></span><span class="share">${percent(failures / runs)}</span>`,
    })),
  );
}

/** The file's name leads, since the end of a long path is what a narrow row would cut. */
export function fileList(files: readonly EditedFile[]): Html {
  return list(
    files.map((file) => {
      const at = Math.max(file.path.lastIndexOf('/'), file.path.lastIndexOf('\\'));
      return {
        name: html`<code title="${file.path}">${file.path.slice(at + 1) || file.path}</code>`,
        details: [shortName(file.project ?? UNNAMED.project), at > 0 ? file.path.slice(0, at) : null],
        figure: counted(file.edits, 'edit'),
        remark: lineCounts(file),
      };
    }),
  );
}

export function lineCounts({ lines_added, lines_removed }: Pick<EditedFile, 'lines_added' | 'lines_removed'>): Html {
  return html`<span class="added">+${grouped(lines_added)}</span> <span class="removed">−${grouped(lines_removed)}</span>`;
}

export function sessionList(sessions: readonly TopSession[], byCost: boolean): Html {
  const rows = sessions.map(({ session_id, title, project, model, started_at, prompts, ...cost }) => ({
    name: html`<bdi title="${title}">${title ?? 'Untitled'}</bdi>`,
    details: [
      started_at && periodName(new Date(localDay(started_at))),
      project && shortName(project),
      model && shortName(model),
      html`<code class="id">${session_id}</code>`,
    ],
    figure: byCost ? costText(cost) : counted(prompts, 'prompt'),
    remark: byCost && counted(prompts, 'prompt'),
  }));
  return html`<div class="sessions">${list(rows)}</div>`;
}
