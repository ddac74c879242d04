import type { ReactNode } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import { chooseImport, previewExample } from "../import/import-store.ts";
import { KINDS } from "../review/kinds.ts";
import { showPanel } from "../state/navigation-store.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";

const WHAT_IT_IS: Record<ExtensionKind, string> = {
  skill: "A skill is a SKILL.md of instructions, with any scripts and references beside it.",
  plugin: "A plugin is a plugin.json that adds commands, agents, views or MCP servers.",
};

export function NoneOfKind({ kind }: { kind: ExtensionKind }): ReactNode {
  return (
    <EmptyState
      icon={KINDS[kind].icon}
      title={`No ${kind}s in this workspace`}
      text={`${WHAT_IT_IS[kind]} Drop one here to review it.`}
    >
      <Button variant="primary" onClick={() => chooseImport("folder")}>
        Import a folder
      </Button>
      {kind === "plugin" ? (
        <Button onClick={previewExample}>Try the reference plugin</Button>
      ) : (
        <Button onClick={() => showPanel("plugin")}>See your plugins</Button>
      )}
    </EmptyState>
  );
}
