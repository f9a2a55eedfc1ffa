import type { ComponentChildren, JSX } from 'preact';
import type { Choices } from '../../../query/viewer/choices.js';
import { changed, navigate, type Parameters, useParameters } from '../state/address.js';
import { inOrder } from '../state/dates.js';
import { useApi } from '../state/load.js';
import { sourceLabel } from '../state/server.js';
import { Select, type SelectProps } from './select.js';
import { type PickedTime, TimeFilter } from './time-filter.js';

/** The filters that every view has. They have the names of the commands' flags, in the address and in the API. */
export function useFilters(): Parameters {
  const { project, branch, source, since = '', until = '' } = useParameters();
  const dates = inOrder({ since, until });
  return { project, branch, source, since: dates.since || undefined, until: dates.until || undefined };
}

/** `picked` names a period that the view narrows the time to by other means. */
export function Filters({
  children,
  picked,
}: {
  children?: ComponentChildren;
  picked?: PickedTime | undefined;
}): JSX.Element {
  const { projects = [], sources = [], branches = [], months = [] } = useApi<Choices>('/choices').data ?? {};
  const { project, since, until } = useFilters();
  // The address may name a folder, and then which project it is is the server's to say.
  const isKnown = projects.some(({ name }) => name === project);
  const ownBranches = branches.filter((each) => !isKnown || each.projects.includes(String(project)));
  return (
    <div class="filters">
      <ParameterSelect
        name="project"
        label="Project"
        none="All projects"
        choices={projects.map(({ name }) => ({ value: name, label: name }))}
      />
      <ParameterSelect
        name="branch"
        label="Branch"
        none="All branches"
        choices={ownBranches.map(({ name }) => ({ value: name, label: name }))}
      />
      <ParameterSelect
        name="source"
        label="Source"
        none="All sources"
        choices={sources.map(({ name }) => ({ value: name, label: sourceLabel(name) }))}
      />
      {children}
      <TimeFilter dates={{ since: String(since ?? ''), until: String(until ?? '') }} months={months} picked={picked} />
    </div>
  );
}

export function ParameterSelect({ name, ...props }: SelectProps & { name: string }): JSX.Element {
  return (
    <Select {...props} value={useParameters()[name] ?? ''} onChange={(value) => navigate(changed({ [name]: value }))} />
  );
}
