import type { ProjectSettings } from '../shared/types.ts';

export interface Settings extends Pick<ProjectSettings, 'quotable'> {
  /** The places of a project in which Cline must not look. */
  hidden: string[];
}
