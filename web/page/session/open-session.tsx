import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { SessionHead } from './session-head.js';
import { ShownMap } from './shown-map.js';
import { Transcript } from './transcript.js';

export function OpenSession(): JSX.Element | null {
  const map = useContext(ShownMap);
  return (
    map && (
      <>
        <SessionHead map={map} />
        <Transcript map={map} />
      </>
    )
  );
}
