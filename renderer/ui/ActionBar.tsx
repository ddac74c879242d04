import type { ReactNode } from "react";
import "./ActionBar.css";

interface ActionBarProps {
  /** What the buttons will do. */
  summary?: ReactNode;
  children: ReactNode;
}

export function ActionBar({ summary, children }: ActionBarProps): ReactNode {
  return (
    <div className="action-bar">
      <p>{summary}</p>
      {children}
    </div>
  );
}
