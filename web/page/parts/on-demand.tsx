import type { ComponentType } from 'preact';
import { useLoad } from '../state/load.js';
import { Show } from './notice.js';

/** A component whose code is fetched when it is first shown. */
export function onDemand(load: () => Promise<ComponentType>): ComponentType {
  return () => <Show loaded={useLoad(load, null)}>{(Component) => <Component />}</Show>;
}
