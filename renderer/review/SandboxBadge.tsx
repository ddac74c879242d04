import { Box, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "../ui/Badge.tsx";

export function SandboxBadge({ isSandboxed }: { isSandboxed: boolean }): ReactNode {
  return isSandboxed ? (
    <Badge tone="info" icon={Box}>
      Sandboxed
    </Badge>
  ) : (
    <Badge tone="danger" icon={ShieldOff}>
      Not sandboxed
    </Badge>
  );
}
