import type { JSX } from 'preact';
import { costNotes } from '../../display/cost.js';
import { cachedTokensOf, compact, isEmpty } from '../../display/figures.js';
import { counted, localMinute } from '../../display/format.js';
import { sourceNotes } from '../../display/source-notes.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { Report } from '../../query/stats/report.js';
import type { Group, Grouping } from '../../query/stats/results.js';
import { costOf, costOrPrompts, PROMPTS, periodName } from '../charts/measures.js';
import { seriesBy, seriesOf } from '../charts/series.js';
import { Tiles } from '../charts/tiles.js';
import { OFFLINE_END, offlineStart } from '../look/offline-page.js';
import { Card } from '../look/parts.js';
import { Ranking, Timeline, WeekGrid } from './charts.js';
import { commandRow, fileRow, sessionRow } from './lists.js';

export interface PageOptions {
  /** The filters, in words. */
  readonly selection: readonly string[];
  readonly demo: boolean;
  readonly writtenAt: Date;
}

const NO_CONTENT = 'The export was made without content.';

export function reportPage(report: Report, { selection, demo, writtenAt }: PageOptions): string {
  const { totals } = report;
  const cached = cachedTokensOf(totals);
  const notes = [...costNotes([totals], report), ...sourceNotes(report.sources)];
  if (cached > 0)
    notes.push(`The count of tokens leaves out ${compact(cached)} that were read from or written to the cache.`);
  const tags = [...(demo ? ['sample history'] : []), ...selection].map((tag) => <li>{safeLine(tag)}</li>);
  const nothing = selection.length > 0 ? 'No session fits these filters.' : 'The archive has no sessions yet.';
  const content = (
    <>
      <header>
        <p class="brand">deja-etl report</p>
        <h1>Your work with coding agents</h1>
        <p class="soft">{extentOf(report)}</p>
        {tags.length > 0 && <ul class="tags">{tags}</ul>}
      </header>
      <main>
        {isEmpty(totals) ? (
          <Card title="Nothing to report" class="wide">
            <p class="empty">{nothing}</p>
          </Card>
        ) : (
          <>
            <Tiles totals={totals} activeDays={report.span?.active_days ?? 0} />
            <ChartCards {...report} />
            <ListCards {...report} />
          </>
        )}
      </main>
      <footer class="soft">
        <p>{safeLine(notes.join(' '))} A chat's prompts all count at its start.</p>
        <p>
          Written {localMinute(writtenAt.toISOString())}. Times are in {safeLine(report.zone)}. This page can hold
          titles, commands and paths: read it before you share it.
        </p>
      </footer>
    </>
  );
  return `${offlineStart('deja-etl report', 'report', content)}${OFFLINE_END}\n`;
}

function extentOf({ span, projects, archives }: Report): string {
  const days = span && [...new Set([span.first, span.last])].map((day) => periodName(new Date(day))).join(' to ');
  const named = projects.filter(({ key }) => key !== null).length;
  return [days, named > 0 && counted(named, 'project'), archives.length > 1 && counted(archives.length, 'archive')]
    .filter(Boolean)
    .join(' · ');
}

function ChartCards(report: Report): JSX.Element {
  const { totals, span, projects, models, archives, promptsByProject, costByModel, hours } = report;
  const cost = costOf(totals);
  const measure = costOrPrompts(totals);
  const shares = (by: Grouping, groups: readonly Group[]): JSX.Element | false =>
    Boolean(measure.of(totals)) && (
      <Card title={`${measure.name} by ${by}`} aside={measure !== cost && 'No cost was recorded'}>
        <Ranking series={seriesBy(by, groups, measure.of)} measure={measure} />
      </Card>
    );
  const halves = [
    span && costByModel.length > 0 && (
      <Card title={`${cost.name} over time`} aside={`Each ${span.period}, by model`}>
        <Timeline span={span} slices={costByModel} series={seriesOf('model', models)} measure={cost} />
      </Card>
    ),
    hours.length > 0 && (
      <Card title="Time of day" aside="Prompts by weekday and hour">
        <WeekGrid hours={hours} />
      </Card>
    ),
    shares('model', models),
    shares('project', projects),
    archives.length > 1 && shares('archive', archives),
  ].filter(Boolean);

  const isActive = span && promptsByProject.length > 0;
  // The first card takes a whole row, unless that would leave another card alone in one.
  const width = halves.length % 2 === 0 ? 'wide' : '';
  return (
    <>
      <Card title="Activity" aside={isActive && `Prompts each ${span.period}, by project`} class={width}>
        {isActive ? (
          <Timeline span={span} slices={promptsByProject} series={seriesOf('project', projects)} measure={PROMPTS} />
        ) : (
          <p class="empty">There is no prompt with a time to draw.</p>
        )}
      </Card>
      {halves}
    </>
  );
}

function ListCards({ totals, failingCommands, editedFiles, topSessions }: Report): JSX.Element {
  const noFailure =
    totals.commands === 0 ? 'No commands were run. Agents run them; plain chats do not.' : 'No command failed.';
  const paid = topSessions.filter((session) => (session.estimated_cost_usd ?? 0) > 0);
  const byCost = paid.length > 0;
  const hint = ['Read one with ', <code>deja-etl show ID</code>];
  return (
    <>
      <Card title="Commands that fail most">
        {listOr(failingCommands.map(commandRow), totals.failed_commands > 0 ? NO_CONTENT : noFailure)}
      </Card>
      <Card title="Most edited files">
        {listOr(editedFiles.map(fileRow), totals.edits > 0 ? NO_CONTENT : 'No files were edited.')}
      </Card>
      {topSessions.length > 0 && (
        <Card title={byCost ? 'Most expensive sessions' : 'Longest sessions'} aside={hint} class="wide sessions">
          <ol class="list">{(byCost ? paid : topSessions).map((session) => sessionRow(session, byCost))}</ol>
        </Card>
      )}
    </>
  );
}

function listOr(rows: readonly JSX.Element[], whyNone: string): JSX.Element {
  return rows.length > 0 ? <ol class="list">{rows}</ol> : <p class="empty">{whyNone}</p>;
}
