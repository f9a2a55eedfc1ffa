import { Fragment, type JSX } from 'preact';
import { MOD } from '../state/keys.js';

const KEYS: readonly (readonly [keys: readonly string[], action: string])[] = [
  [['/', `${MOD} K`], 'Search this list, or else the sessions'],
  [['Esc'], 'Empty and leave a search field, or close a panel'],
  [['↓', '↑', 'Enter'], 'Move in the results, and open one'],
  [['→', '←'], 'Go to the open item, and back to the results'],
  [['J', 'K'], 'Open the next or the previous result'],
  [[`${MOD} F`], 'Find in the session'],
  [['F3', 'Shift F3'], 'Next or previous match'],
  [[']', '['], 'Next or previous prompt'],
  [['F2', 'Shift F2'], 'Next or previous failure'],
  [[`${MOD} Enter`], 'Run the query, or look for the fix'],
  [[`${MOD} V`], 'In Errors, look for the fix of what is pasted'],
  [['1 … 6'], 'Go to a view'],
  [['?'], 'Show or close this list'],
];

export function KeyList(): JSX.Element {
  return (
    <dl class="pairs keys">
      {KEYS.map(([keys, action]) => (
        <Fragment key={action}>
          <dt>
            {keys.map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dt>
          <dd>{action}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
