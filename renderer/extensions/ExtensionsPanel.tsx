import { type ReactNode, useMemo } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import type { AppState } from "../../shared/ipc.ts";
import { ImportButtons } from "../import/ImportButtons.tsx";
import { KINDS } from "../review/kinds.ts";
import { Panel } from "../ui/Panel.tsx";
import { FirstRun } from "./FirstRun.tsx";
import { InstalledList } from "./InstalledList.tsx";
import { NoneOfKind } from "./NoneOfKind.tsx";

export function ExtensionsPanel({
  kind,
  state,
}: {
  kind: ExtensionKind;
  state: AppState;
}): ReactNode {
  const { extensions, workspace } = state;
  const rows = useMemo(() => extensions.filter((row) => row.kind === kind), [extensions, kind]);
  return (
    <Panel title={KINDS[kind].title} workspace={workspace} toolbar={<ImportButtons />}>
      {extensions.length === 0 && <FirstRun workspace={workspace} />}
      {extensions.length > 0 && rows.length === 0 && <NoneOfKind kind={kind} />}
      {rows.length > 0 && <InstalledList kind={kind} rows={rows} />}
    </Panel>
  );
}
