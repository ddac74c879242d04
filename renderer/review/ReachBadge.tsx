import { Box, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "../ui/Badge.tsx";

export function ReachBadge({ reach }: { reach: "sandboxed" | "unconfined" }): ReactNode {
  return reach === "sandboxed" ? (
    <Badge tone="info" icon={Box}>
      Sandboxed
    </Badge>
  ) : (
    <Badge tone="danger" icon={ShieldOff}>
      Not confined
    </Badge>
  );
}
