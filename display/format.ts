// Written out, because the first call of Intl costs more than a search.

export function grouped(number: number | string): string {
  return String(number).replace(/(?<!\..*)\B(?=(\d{3})+(?!\d))/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${count === 1 ? noun : `${noun.replace(/(?<=[^aeou])y$/, 'ie')}s`}`;
}

export function byteSize(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power > 1 ? 1 : 0)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

/** `2026-09-15 14:02:37`, in the local zone. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON();
  return shifted?.slice(0, -'.000Z'.length).replace('T', ' ') ?? iso;
}

/** `2026-09-15 14:02`. */
export function localMinute(iso: string): string {
  return localTime(iso).slice(0, 16);
}

export function localDay(iso: string | null): string {
  return iso === null ? 'no date' : localTime(iso).slice(0, 10);
}
