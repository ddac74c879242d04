import type { ReactNode } from "react";
import type { Permission } from "../../shared/extension.ts";
import { PackageText } from "../ui/PackageText.tsx";
import { SeverityBadge } from "./SeverityBadge.tsx";

export function PermissionRow({ permission }: { permission: Permission }): ReactNode {
  return (
    <li className="card-row">
      <SeverityBadge severity={permission.severity} />
      <span className="card-row-main">
        <PackageText text={permission.summary} />
      </span>
      <code className="card-row-aside faint">
        <PackageText text={permission.id} />
      </code>
    </li>
  );
}
