// How the terminal and the MCP tool word lessons. They give counts and what came next, and never a cause.
import type {
  CommandLesson,
  Correction,
  ErrorLesson,
  LessonPlace,
  LessonsResult,
  Recurrence,
} from '../query/lessons/results.js';
import { counted } from './format.js';

export const NO_LESSONS =
  'No lesson was found. It takes the same failure in two sessions of a project, or a step refused with a reason.';

/** Words, and the command, output or file that they lead up to. */
export interface LessonFact {
  readonly lead: string;
  readonly code: string | null;
}

export interface WordedLesson {
  readonly headline: string;
  readonly facts: readonly LessonFact[];
  /** Each fact as one line. */
  readonly details: readonly string[];
  readonly places: readonly LessonPlace[];
}

export interface LessonSection {
  readonly title: string;
  readonly lessons: readonly WordedLesson[];
  readonly omitted: number;
}

/** The sections that have something to say. The text is as it was stored, and is not yet safe to print. */
export function lessonSections({ commands, errors, corrections, omitted }: LessonsResult): LessonSection[] {
  return [
    {
      title: 'Commands that fail, and a form that worked',
      lessons: commands.map(commandWords),
      omitted: omitted.commands,
    },
    { title: 'Errors that come back', lessons: errors.map(errorWords), omitted: omitted.errors },
    { title: 'Said when refusing a step', lessons: corrections.map(correctionWords), omitted: omitted.corrections },
  ].filter(({ lessons }) => lessons.length > 0);
}

function commandWords(lesson: CommandLesson): WordedLesson {
  const { program, failed, error, worked, places } = lesson;
  const form = lesson.with ? ` with ${lesson.with}` : lesson.without ? ` without ${lesson.without}` : '';
  return {
    headline: `${program}${form}: failed ${howOften(lesson)}`,
    ...told(['Failed:', failed], ['Output:', error], ['Worked:', worked]),
    places,
  };
}

function errorWords(lesson: ErrorLesson): WordedLesson {
  const { error, command, cure, places } = lesson;
  const done = { command: 'after:', edit: 'after an edit of', retry: 'when the command was run again' };
  return {
    headline: error,
    ...told(
      [`Seen ${howOften(lesson)}, last from:`, command],
      [`Gone in ${cure.sessions} of them ${done[cure.kind]}`, cure.kind === 'retry' ? null : cure.text],
    ),
    places,
  };
}

function correctionWords(correction: Correction): WordedLesson {
  const { kind, text } = correction.refused;
  const step = kind.replace('file_view', 'read');
  return {
    headline: correction.text,
    ...told([`Refused ${step}${text === null ? '' : ':'}`, text]),
    places: [correction],
  };
}

function told(...facts: readonly [lead: string, code: string | null][]): Pick<WordedLesson, 'facts' | 'details'> {
  return {
    facts: facts.map(([lead, code]) => ({ lead, code })),
    details: facts.map(([lead, code]) => (code === null ? lead : `${lead} ${code}`)),
  };
}

function howOften({ failures, sessions }: Recurrence): string {
  return `${failures}× in ${counted(sessions, 'session')}`;
}
