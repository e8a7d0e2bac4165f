import type { VNode } from 'preact';

interface SectionsProps {
  readonly under: string;
  /** The label of each last segment. */
  readonly options: Readonly<Record<string, string>>;
  readonly current: string;
}

/** As `Tabs`, for screens that have addresses of their own. */
export function Sections({ under, options, current }: SectionsProps): VNode {
  return (
    <nav class="tabs" aria-label="Sections">
      {Object.entries(options).map(([name, label]) => (
        <a key={name} href={`${under}/${name}`} aria-current={name === current}>
          {label}
        </a>
      ))}
    </nav>
  );
}
