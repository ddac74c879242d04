import type { ReactNode } from "react";
import type { WorkspaceInfo } from "../../shared/workspace.ts";
import { PackageText } from "./PackageText.tsx";
import "./Panel.css";

interface PanelProps {
  title: string;
  workspace: WorkspaceInfo;
  tabs?: ReactNode;
  toolbar?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, workspace, tabs, toolbar, children }: PanelProps): ReactNode {
  return (
    <>
      <div className="panel-header">
        <h1>{title}</h1>
        <span className="panel-workspace truncate">
          in <PackageText text={workspace.name} />
        </span>
        {tabs}
        <div className="panel-toolbar">{toolbar}</div>
      </div>
      {children}
    </>
  );
}
