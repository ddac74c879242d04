import { RotateCcw } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "./Button.tsx";
import { Notice } from "./Notice.tsx";
import { PackageText } from "./PackageText.tsx";
import "./ErrorPage.css";

interface ErrorBoundaryProps {
  /** Leaves the state that could not be drawn. */
  onReset: () => Promise<void>;
  children: ReactNode;
}

interface ErrorBoundaryState {
  fault?: string;
}

export class ErrorBoundary extends Component<ErrorBoundaryProps, ErrorBoundaryState> {
  override state: ErrorBoundaryState = {};

  static getDerivedStateFromError(error: unknown): ErrorBoundaryState {
    return { fault: String(error) };
  }

  private async reset(): Promise<void> {
    await this.props.onReset();
    this.setState({ fault: undefined });
  }

  override render(): ReactNode {
    const { fault } = this.state;
    if (fault === undefined) {
      return this.props.children;
    }
    return (
      <div className="error-page stack">
        <h1>This could not be shown</h1>
        <Notice tone="danger" title={<PackageText text={fault} />}>
          <p>
            This is a bug in Plugseal, and your extensions and approvals are as they were. If it
            comes back, report the message above and use the plugseal command in the meantime.
          </p>
        </Notice>
        <div>
          <Button variant="primary" icon={RotateCcw} onClick={() => this.reset()}>
            Try again
          </Button>
        </div>
      </div>
    );
  }
}
