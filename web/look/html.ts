import { safeLine } from '../../pipeline/text/safe-text.js';

/** Markup that is known to be safe. Anything else that goes into a template is escaped. */
export interface Html {
  readonly markup: string;
}

export type Content = Html | string | number | false | null | readonly Content[];

export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Html {
  return { markup: String.raw({ raw: parts }, ...values.map(markupOf)) };
}

function markupOf(content: Content): string {
  if (content === false || content === null) return '';
  if (typeof content !== 'object') return safeLine(String(content)).replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`);
  return 'markup' in content ? content.markup : content.map(markupOf).join('');
}
