import { Check, Copy, type LucideIcon, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';

interface IconButtonProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly class?: string;
  readonly disabled?: boolean;
  onClick(): void;
}

export function IconButton({ icon: Icon, label, class: name = '', ...rest }: IconButtonProps): JSX.Element {
  return (
    <button type="button" class={`icon-button ${name}`} title={label} aria-label={label} {...rest}>
      <Icon />
    </button>
  );
}

const SHOWN_MS = 1500;

export function CopyButton({
  text,
  label,
  icon = Copy,
}: {
  text: string;
  label: string;
  icon?: LucideIcon;
}): JSX.Element {
  const [outcome, setOutcome] = useState<{ icon: LucideIcon; label: string }>();
  useEffect(() => {
    const timer = outcome && setTimeout(setOutcome, SHOWN_MS, undefined);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setOutcome({ icon: Check, label: 'Copied' }),
      () => setOutcome({ icon: X, label: 'The browser refused to copy' }),
    );
  return <IconButton class="copy" {...(outcome ?? { icon, label })} onClick={copy} />;
}

export interface Choice<Value extends string> {
  readonly value: Value;
  readonly label: string;
  readonly count?: string;
}

interface SegmentsProps<Value extends string> {
  readonly label: string;
  readonly choices: readonly Choice<Value>[];
  readonly value: Value | undefined;
  onChange(value: Value): void;
}

/** A row of buttons, of which one is on. */
export function Segments<Value extends string>({ label, choices, value, onChange }: SegmentsProps<Value>): JSX.Element {
  return (
    <fieldset class="segments" aria-label={label}>
      {choices.map((choice) => (
        <button
          key={choice.value}
          type="button"
          aria-pressed={choice.value === value}
          onClick={() => onChange(choice.value)}
        >
          {choice.label} {choice.count && <small>{choice.count}</small>}
        </button>
      ))}
    </fieldset>
  );
}

export function MoreButton({ onClick }: { onClick(): void }): JSX.Element {
  return (
    <button type="button" class="button more" onClick={onClick}>
      Show more
    </button>
  );
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
