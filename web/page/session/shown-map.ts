import { createContext } from 'preact';
import type { SessionMap } from '../../../query/viewer/session-map.js';

/** Hands the map to the part of the view that is fetched on demand. */
export const ShownMap = createContext<SessionMap | null>(null);
