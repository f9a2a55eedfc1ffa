import { Activity, Bug, ChartColumn, Database, Files, type LucideIcon, MessagesSquare } from 'lucide-preact';
import type { ComponentType } from 'preact';
import { ErrorsView } from '../errors/errors-view.js';
import { FilesView } from '../files/files-view.js';
import { onDemand } from '../parts/on-demand.js';
import { SessionsView } from '../sessions/sessions-view.js';
import { StatusView } from '../status/status-view.js';

export interface View {
  readonly path: string;
  readonly label: string;
  readonly icon: LucideIcon;
  readonly Component: ComponentType;
}

const OverviewView = onDemand(async () => (await import('../overview/overview-view.js')).OverviewView);
const SqlView = onDemand(async () => (await import('../sql/sql-view.js')).SqlView);

export const VIEWS: readonly View[] = [
  { path: '/sessions', label: 'Sessions', icon: MessagesSquare, Component: SessionsView },
  { path: '/files', label: 'Files', icon: Files, Component: FilesView },
  { path: '/errors', label: 'Errors', icon: Bug, Component: ErrorsView },
  { path: '/overview', label: 'Overview', icon: ChartColumn, Component: OverviewView },
  { path: '/sql', label: 'SQL', icon: Database, Component: SqlView },
  { path: '/status', label: 'Status', icon: Activity, Component: StatusView },
];

export function viewAt({ pathname }: URL): View | undefined {
  return pathname === '/' ? VIEWS[0] : VIEWS.find(({ path }) => `${pathname}/`.startsWith(`${path}/`));
}
