import { Component, type ReactNode } from 'react';
import { ErrorState, Page } from '../shared/index.ts';

interface Props {
  location: string;
  children: ReactNode;
}

/** Keeps the navigation alive when a screen throws. Going elsewhere clears it. */
export class CrashBoundary extends Component<Props, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override componentDidUpdate({ location }: Props): void {
    if (this.state.error && location !== this.props.location) this.setState({ error: undefined });
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Page title="This screen failed" description="Work on the server goes on.">
        <ErrorState error={this.state.error} onRetry={() => location.reload()} />
      </Page>
    );
  }
}
