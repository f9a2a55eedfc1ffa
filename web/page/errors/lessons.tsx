import type { JSX } from 'preact';
import { type LessonSection, lessonSections, NO_LESSONS, type WordedLesson } from '../../../display/lessons.js';
import type { CopyableLessons } from '../../../display/lessons-markdown.js';
import { titleOf } from '../../../display/session-label.js';
import { safeLine, safeText } from '../../../pipeline/text/safe-text.js';
import { EXCERPTS } from '../../../query/excerpts.js';
import type { LessonPlace } from '../../../query/lessons/results.js';
import { EntryLink, Excerpt, entryLink } from '../files/excerpt.js';
import { FilterNote } from '../files/filter-note.js';
import { CopyButton, MoreButton } from '../parts/buttons.js';
import { useFilters } from '../parts/filters.js';
import { Time } from '../parts/labels.js';
import { Show } from '../parts/notice.js';
import { useParameters } from '../state/address.js';
import { useApi } from '../state/load.js';
import { useShown } from '../state/place.js';
import { useScrollPlace } from '../state/scroll-place.js';

/** All are loaded, since finding a few costs as much, and a copy should have them all. */
const MOST_LESSONS = 500;

/** What stands beside the list until an error is picked. */
export function Lessons(): JSX.Element {
  const { show } = useParameters();
  const filters = useFilters();
  const loaded = useApi<CopyableLessons>('/lessons', { ...filters, limit: MOST_LESSONS });
  const box = useScrollPlace('lessons', filters, !loaded.loading);
  const sections = loaded.data ? lessonSections(loaded.data) : [];
  const items = (n: number): readonly string[] => loaded.data?.markdown[n] ?? [];
  const markdown = sections.map(({ title }, n) => `## ${title}\n\n${items(n).join('\n')}\n`).join('\n');
  return (
    <div ref={box} class="item-body lessons" tabIndex={-1} aria-busy={loaded.loading}>
      <p class="filter-note" hidden={show === 'lessons'}>
        Pick an error from the list, or paste one. You get the command that failed, the edits that followed, and the run
        that passed.
      </p>
      <header>
        <h1>Lessons</h1>
        {sections.length > 0 && (
          // biome-ignore lint/a11y/noLabelWithoutControl: the control is the button inside it.
          <label class="button">
            <CopyButton text={markdown} label="Copy all as Markdown, for AGENTS.md" /> Copy all as Markdown
          </label>
        )}
      </header>
      <Show loaded={loaded}>
        {() => (
          <>
            {sections.length === 0 && <p class="filter-note">{NO_LESSONS}</p>}
            <FilterNote text="Only the sessions that the filters let through were read." />
            {sections.map((section, n) => (
              <Section key={section.title} section={section} markdown={items(n)} />
            ))}
          </>
        )}
      </Show>
    </div>
  );
}

function Section({ section, markdown }: { section: LessonSection; markdown: readonly string[] }): JSX.Element {
  const { title, lessons, omitted } = section;
  const [limit, showMore] = useShown(title, useFilters(), 10);
  return (
    <section>
      <h2>
        {title} <span class="badge">{lessons.length + omitted}</span>
      </h2>
      {lessons.slice(0, limit).map((lesson, n) => (
        <Lesson key={keyOf(lesson)} lesson={lesson} markdown={markdown[n] ?? ''} />
      ))}
      {lessons.length > limit && <MoreButton onClick={showMore} />}
    </section>
  );
}

function keyOf({ headline, places }: WordedLesson): string {
  return `${places[0]?.entry_id} ${headline.slice(0, 60)}`;
}

function Lesson({ lesson, markdown }: { lesson: WordedLesson; markdown: string }): JSX.Element {
  const { headline, facts, places } = lesson;
  const [first] = places;
  return (
    <article class="card lesson" data-place={keyOf(lesson)}>
      <header>
        <div>
          {first && (
            <Excerpt text={headline} most={EXCERPTS.correction} near={first} name="text">
              {(text) => <h3>{safeText(text)}</h3>}
            </Excerpt>
          )}
        </div>
        <CopyButton text={`${markdown}\n`} label="Copy this lesson as Markdown" />
      </header>
      {facts.map(({ lead, code }) => (
        <p key={lead}>
          {lead} {code !== null && <code>{safeLine(code)}</code>}
        </p>
      ))}
      <ul aria-label="Where it happened">
        {places.map((place) => (
          <Place key={place.entry_id} place={place} />
        ))}
      </ul>
    </article>
  );
}

function Place({ place }: { place: LessonPlace }): JSX.Element {
  return (
    <li>
      <EntryLink of={place} />
      <a class="clip" href={entryLink(place)} tabIndex={-1}>
        {titleOf(place)}
      </a>
      {place.project !== null && <span class="clip">{safeLine(place.project)}</span>}
      <Time at={place.occurred_at} />
    </li>
  );
}
