import type { ReactNode } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import { chooseImport, previewExample } from "../import/import-store.ts";
import { KINDS } from "../review/kinds.ts";
import { showShelf } from "../state/navigation-store.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";

const WHAT_IT_IS: Record<ExtensionKind, string> = {
  skill: "A skill is a SKILL.md of instructions, with any scripts and references beside it.",
  plugin: "A plugin adds skills, commands, agents, hooks or MCP servers.",
};

export function NoneOfKind({ kind }: { kind: ExtensionKind }): ReactNode {
  return (
    <EmptyState
      icon={KINDS[kind].icon}
      title={`No ${kind}s in this workspace`}
      text={`${WHAT_IT_IS[kind]} Drop one here to review it.`}
    >
      <Button variant="primary" onClick={() => showShelf(kind, "discover")}>
        Discover {kind}s
      </Button>
      <Button onClick={() => chooseImport("folder")}>Import a folder</Button>
      {kind === "plugin" ? (
        <Button onClick={previewExample}>Try the reference plugin</Button>
      ) : (
        <Button onClick={() => showShelf(kind, "built-in")}>See the built-in skills</Button>
      )}
    </EmptyState>
  );
}
