import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionSource,
  closeBrackets,
  completeFromList,
  completionKeymap,
  ifNotIn,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { PostgreSQL, SQLDialect, type SQLNamespace, sql } from '@codemirror/lang-sql';
import { bracketMatching, HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { Annotation } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { View } from '../../../sinks/duckdb/schema/views.js';

/** PostgreSQL's own list has a thousand words, and among them most of our column names. */
const DUCKDB = SQLDialect.define({
  ...PostgreSQL.spec,
  keywords:
    `all and anti as asc between by case cast columns cross desc describe distinct else end except exclude exists explain
    filter from full group having ilike in inner intersect interval is join left like limit not nulls offset on or order over
    partition pivot qualify replace right select semi summarize then union unnest using when where window with`.replace(
      /\s+/g,
      ' ',
    ),
  types: 'bigint boolean date double integer timestamp timestamptz varchar',
});

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: 'hljs-keyword' },
  { tag: tags.string, class: 'hljs-string' },
  { tag: tags.number, class: 'hljs-number' },
  { tag: tags.typeName, class: 'hljs-type' },
  { tag: tags.comment, class: 'hljs-comment' },
]);

/** Marks a change that the person did not type. */
const GIVEN = Annotation.define<true>();

interface EditorProps {
  readonly views: readonly View[];
  readonly text: string;
  onChange(text: string): void;
}

export function Editor({ views, text, onChange }: EditorProps): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const report = useRef(onChange);
  report.current = onChange;
  useLayoutEffect(() => {
    const view = new EditorView({
      doc: text,
      parent: parent.current ?? undefined,
      extensions: [
        sql({ dialect: DUCKDB, upperCaseKeywords: true, schema: schemaOf(views) }),
        DUCKDB.language.data.of({ autocomplete: columnsInUse(views) }),
        [
          autocompletion({ icons: false, defaultKeymap: false, activateOnTypingDelay: 0, interactionDelay: 0 }),
          closeBrackets(),
          bracketMatching(),
          history(),
          lineNumbers(),
          syntaxHighlighting(COLOURS),
        ],
        // With nothing to complete, Tab leaves the editor. Mod-Enter is left to the page, where it runs the query.
        keymap.of([
          { key: 'Tab', run: acceptCompletion },
          ...completionKeymap.filter(({ key }) => key !== 'Enter'),
          ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
          ...historyKeymap,
        ]),
        placeholder('FROM sessions LIMIT 10'),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'SQL query' }),
        EditorView.updateListener.of(({ transactions, state }) => {
          if (transactions.some((each) => each.docChanged && !each.annotation(GIVEN)))
            report.current(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    view.dispatch({ selection: { anchor: view.state.doc.length } });
    return () => view.destroy();
  }, []);
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.toString() === text) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, annotations: GIVEN.of(true) });
  }, [text]);
  return <div ref={parent} class="editor" />;
}

function columnsOf({ name, columns }: View): Completion[] {
  return columns.map(([label, info]) => ({ label, info, detail: name, boost: 1 }));
}

function schemaOf(views: readonly View[]): SQLNamespace {
  return Object.fromEntries(
    views.map((view) => [
      view.name,
      { self: { label: view.name, info: view.comment, detail: 'view' }, children: columnsOf(view) },
    ]),
  );
}

/** CodeMirror offers a column only after its view and a dot. This offers those of the views that the query names. */
function columnsInUse(views: readonly View[]): CompletionSource {
  return (context) => {
    const words = new Set(context.state.doc.toString().toLowerCase().match(/\w+/g));
    const named = views.filter(({ name }) => words.has(name));
    const columns = new Map(
      (named.length > 0 ? named : views).flatMap(columnsOf).map((column) => [column.label, column]),
    );
    if (context.matchBefore(/\.\w*/)) return null;
    return ifNotIn(['String', 'LineComment', 'BlockComment'], completeFromList([...columns.values()]))(context);
  };
}
