import { costNotes } from '../../display/cost.js';
import { compact, isEmpty } from '../../display/figures.js';
import { counted, localTime } from '../../display/format.js';
import { sourceNotes } from '../../display/source-notes.js';
import type { Report } from '../../query/stats/report.js';
import type { Group, Grouping } from '../../query/stats/results.js';
import { costOf, PROMPTS, periodName } from '../charts/measures.js';
import { seriesBy, seriesOf } from '../charts/series.js';
import { tilesOf } from '../charts/tiles.js';
import { type Content, type Html, html } from '../look/html.js';
import { offlineHead } from '../look/offline-page.js';
import { ranking, timeline, weekGrid } from './charts.js';
import { commandList, fileList, lineCounts, sessionList } from './lists.js';

export interface PageOptions {
  /** The filters, in words. */
  readonly selection: readonly string[];
  readonly demo: boolean;
  readonly writtenAt: Date;
}

const NO_CONTENT = 'The export was made without content.';

export function reportPage(report: Report, { selection, demo, writtenAt }: PageOptions): string {
  const { totals } = report;
  const cached = totals.cache_read_tokens + totals.cache_write_tokens;
  const notes = [...costNotes([totals], report), ...sourceNotes(report.sources)];
  const tags = [...(demo ? ['sample history'] : []), ...selection];
  const nothing = selection.length > 0 ? 'No session fits these filters.' : 'The archive has no sessions yet.';
  return html`${offlineHead('deja-etl report', 'report')}<body>
<header>
  <p class="brand">deja-etl report</p>
  <h1>Your work with coding agents</h1>
  <p>${overview(report)}</p>
  ${tags.length > 0 && html`<ul class="tags">${tags.map((tag) => html`<li>${tag}</li>`)}</ul>`}
</header>
<main>${
    isEmpty(totals)
      ? card('Nothing to report', '', empty(nothing), 'wide')
      : [tiles(report), chartCards(report), workCards(report), sessionCard(report)]
  }</main>
<footer>
  <p>${notes.join(' ')} ${cached > 0 && `The count of tokens leaves out ${compact(cached)} that were read from or written to the cache.`}
  A chat's prompts all count at its start.</p>
  <p>Written ${localTime(writtenAt.toISOString()).slice(0, 16)}. Times are in ${report.zone}.
  This page can hold titles, commands and paths: read it before you share it.</p>
</footer>
</body>
</html>
`.markup;
}

function overview({ span, projects, archives }: Report): string {
  const days = span && [...new Set([span.first, span.last])].map((day) => periodName(new Date(day))).join(' to ');
  const named = projects.filter(({ key }) => key !== null).length;
  return [days, named > 0 && counted(named, 'project'), archives.length > 1 && counted(archives.length, 'archive')]
    .filter(Boolean)
    .join(' · ');
}

function tiles({ totals, span }: Report): Html {
  const items = tilesOf(totals, span?.active_days ?? 0).map(({ name, value, detail }) => {
    const note = typeof detail === 'string' ? detail : lineCounts(detail);
    return value === null
      ? html`<div class="absent"><dt>${name}</dt><dd>–</dd><dd>${note}</dd></div>`
      : html`<div><dt>${name}</dt><dd>${value}</dd><dd>${note}</dd></div>`;
  });
  return html`<dl class="tiles wide">${items}</dl>`;
}

function chartCards({
  totals,
  span,
  projects,
  models,
  archives,
  promptsByProject,
  costByModel,
  hours,
}: Report): Content {
  const cost = costOf(totals);
  // Where there is no cost to divide, prompts stand in.
  const measure = (cost.of(totals) ?? 0) > 0 ? cost : PROMPTS;
  const share = (by: Grouping, groups: readonly Group[]): Html | false => {
    const title = `${measure.name} by ${by}`;
    const note = measure === cost ? '' : 'No cost was recorded';
    return Boolean(measure.of(totals)) && card(title, note, ranking(title, seriesBy(by, groups, measure.of), measure));
  };
  const spending = span && costByModel.length > 0 && timeline(span, costByModel, seriesOf('model', models), cost);
  const halves = [
    spending && card(`${cost.name} over time`, `Each ${span.period}, by model`, spending),
    hours.length > 0 && card('Time of day', 'Prompts by weekday and hour', weekGrid(hours)),
    share('model', models),
    share('project', projects),
    archives.length > 1 && share('archive', archives),
  ].filter(Boolean);

  const activity =
    span && promptsByProject.length > 0 && timeline(span, promptsByProject, seriesOf('project', projects), PROMPTS);
  // It takes a whole row, unless that would leave another card alone in one.
  const width = halves.length % 2 === 0 ? 'wide' : '';
  return [
    activity
      ? card('Activity', `Prompts each ${span.period}, by project`, activity, width)
      : card('Activity', '', empty('There is no prompt with a time to draw.'), width),
    halves,
  ];
}

function workCards({ totals, failingCommands, editedFiles }: Report): Content {
  const noFailure =
    totals.commands === 0 ? 'No commands were run. Agents run them; plain chats do not.' : 'No command failed.';
  return [
    card(
      'Commands that fail most',
      '',
      failingCommands.length > 0
        ? commandList(failingCommands)
        : empty(totals.failed_commands > 0 ? NO_CONTENT : noFailure),
    ),
    card(
      'Most edited files',
      '',
      editedFiles.length > 0 ? fileList(editedFiles) : empty(totals.edits > 0 ? NO_CONTENT : 'No files were edited.'),
    ),
  ];
}

function sessionCard({ topSessions }: Report): Content {
  const paid = topSessions.filter((session) => (session.estimated_cost_usd ?? 0) > 0);
  const byCost = paid.length > 0;
  return (
    topSessions.length > 0 &&
    card(
      byCost ? 'Most expensive sessions' : 'Longest sessions',
      html`Read one with <code>deja-etl show ID</code>`,
      sessionList(byCost ? paid : topSessions, byCost),
      'wide',
    )
  );
}

type Width = 'wide' | '';

function card(title: string, note: Content, body: Html, width: Width = ''): Html {
  return html`
<section class="card ${width}"><div class="heading"><h2>${title}</h2><p>${note}</p></div>${body}</section>`;
}

function empty(reason: string): Html {
  return html`<p class="empty">${reason}</p>`;
}
