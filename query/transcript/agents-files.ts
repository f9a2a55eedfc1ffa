import { isAbsolute, slashed } from '../../pipeline/paths/logged-paths.js';

const AGENTS_OWN =
  /\/(?:\.(?:claude|codex|gemini|qwen|copilot|cursor|junie)[\w.-]*|opencode)\/(?:[^/]+\/){0,3}(?:(?:plans|memory|memories)\/|plan\.md$)/;

/** A plan or a memory that an agent keeps for itself. A path inside the project is relative, and is never one. */
export function isAgentsOwn(path: string): boolean {
  return (isAbsolute(path) || /^(?:~|\.\.)[\\/]/.test(path)) && AGENTS_OWN.test(slashed(path));
}
