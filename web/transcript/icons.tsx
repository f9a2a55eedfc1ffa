import {
  Ban,
  Check,
  ChevronRight,
  FileDiff,
  FileText,
  FoldVertical,
  Lightbulb,
  Paperclip,
  Pencil,
  SquareTerminal,
  UserRound,
  Wrench,
} from 'lucide-preact';
import type { JSX } from 'preact';

/** A kind of entry that has no icon of its name has that of a tool. */
const ICONS = {
  attachment: Paperclip,
  command: SquareTerminal,
  compaction: FoldVertical,
  edit: Pencil,
  file_view: FileText,
  proposal: FileDiff,
  thought: Lightbulb,
  tool: Wrench,
  refused: Ban,
  person: UserRound,
  passed: Check,
  folded: ChevronRight,
};

export type IconName = keyof typeof ICONS;

export function iconOfKind(kind: string): IconName {
  return kind in ICONS ? (kind as IconName) : 'tool';
}

/** A page that shows entries holds this once. Each entry has several icons, which would be a quarter of its markup. */
export function IconSheet(): JSX.Element {
  return (
    <svg class="icon-sheet" aria-hidden="true">
      {Object.entries(ICONS).map(([name, Drawing]) => (
        <symbol key={name} id={`icon-${name}`} viewBox="0 0 24 24">
          <Drawing />
        </symbol>
      ))}
    </svg>
  );
}

/** Without a `label`, it is only an ornament. */
export function Icon({ name, class: more, label }: { name: IconName; class?: string; label?: string }): JSX.Element {
  return (
    <svg
      class={more ? `lucide ${more}` : 'lucide'}
      role="img"
      aria-label={label}
      aria-hidden={label ? undefined : true}
    >
      <use href={`#icon-${name}`} />
    </svg>
  );
}
