import { Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { agentNames } from "../../shared/agent-names.ts";
import { SECRET_ACTION, type UnmanagedHook } from "../../shared/inventory.ts";
import type { WorkspaceInventory } from "../../shared/ipc-results.ts";
import { occasionOf } from "../../shared/part-names.ts";
import { Badge } from "../ui/Badge.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";

function HookRow({ hook, personal }: { hook: UnmanagedHook; personal: boolean }): ReactNode {
  const { event, action, path, agents } = hook;
  return (
    <>
      <div className="cluster">
        <strong>
          <PackageText text={`Runs ${occasionOf(event)}`} />
        </strong>
        <Badge icon={Webhook}>Hook</Badge>
        {personal && <Badge tone="info">Personal</Badge>}
      </div>
      <p className="faint">
        <PackageText text={`${path} · ${agentNames(agents)}`} />
      </p>
      <p className="unmanaged-concern">
        {action === undefined ? (
          SECRET_ACTION
        ) : (
          <code>
            <PackageText text={action} />
          </code>
        )}
      </p>
    </>
  );
}

interface UnmanagedHooksProps {
  inventories: WorkspaceInventory[];
  first?: number;
}

export function UnmanagedHooks({ inventories, first }: UnmanagedHooksProps): ReactNode {
  const rows = inventories.flatMap(({ hooks, personal }) =>
    hooks.map((hook) => ({ hook, personal })),
  );
  if (rows.length === 0) {
    return null;
  }
  return (
    <>
      <p className="faint">
        These hooks are in your agents' own settings. They run unconfined, and cannot be adopted.
      </p>
      <LongList className="card card-rows" items={rows} first={first}>
        {(row) => <HookRow {...row} />}
      </LongList>
    </>
  );
}
