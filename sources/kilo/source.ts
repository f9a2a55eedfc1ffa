import { opencodeSource } from '../opencode/source.js';

/** Kilo is a fork of opencode 1.x, and stores its sessions in the same way. */
export const kilo = opencodeSource('kilo', 'Kilo');
