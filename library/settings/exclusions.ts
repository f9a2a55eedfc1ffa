import { hashOf } from '../../pipeline/hash.js';
import type { Redactor } from '../../pipeline/secrets/redactor.js';
import type { Settings } from './settings.js';

export interface ExcludeList {
  /** The projects to keep out, as the merge will see them. */
  readonly exclude: readonly string[];
  readonly excludeId: string;
}

/** Projects are matched after redaction, so one whose name a pattern hides must be excluded under that name too. */
export function exclusionsOf(settings: Settings, redactor: Redactor): ExcludeList {
  const exclude = [...new Set(settings.exclude.flatMap((project) => [project, redactor.redact(project)]))].sort();
  return { exclude, excludeId: exclude.map((project) => hashOf(project)).join(' ') };
}
