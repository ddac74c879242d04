import { Check, ChevronsUpDown, Folder, FolderOpen, House, X } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { AppState } from "../../shared/ipc-results.ts";
import type { WorkspaceInfo } from "../../shared/workspace.ts";
import { attempt } from "../state/attempt.ts";
import { KeyHint } from "../ui/KeyHint.tsx";
import "../ui/Menu.css";
import "./WorkspaceSwitcher.css";

function WorkspaceIcon({ workspace }: { workspace: WorkspaceInfo }): ReactNode {
  return <span className="workspace-icon">{workspace.personal ? <House /> : <Folder />}</span>;
}

interface WorkspaceItemProps {
  workspace: WorkspaceInfo;
  current: WorkspaceInfo;
}

function WorkspaceItem({ workspace, current }: WorkspaceItemProps): ReactNode {
  const { root, name, personal } = workspace;
  const isCurrent = root === current.root;
  return (
    <div className="workspace-item">
      <DropdownMenu.Item
        className="menu-item"
        title={revealOnOneLine(root)}
        aria-current={isCurrent}
        onSelect={() => attempt("switchWorkspace", { root })}
      >
        <WorkspaceIcon workspace={workspace} />
        <span className="workspace-label">
          <strong className="truncate">{revealOnOneLine(name)}</strong>
          <span className="truncate">{personal ? "Your home folder" : revealOnOneLine(root)}</span>
        </span>
        {isCurrent && <Check />}
      </DropdownMenu.Item>
      {!personal && !isCurrent && (
        <DropdownMenu.Item
          className="menu-item workspace-forget"
          aria-label={`Forget ${revealOnOneLine(name)}`}
          title="Take off this list. Its files and approvals stay."
          onSelect={() => attempt("forgetWorkspace", { root })}
        >
          <X />
        </DropdownMenu.Item>
      )}
    </div>
  );
}

export function WorkspaceSwitcher({ state }: { state: AppState }): ReactNode {
  const { workspace, personal, recent } = state;
  const { root, worktreeOf } = workspace;
  const kind = worktreeOf ? `Worktree of ${worktreeOf.split(/[\\/]/).at(-1)}` : "Workspace";
  const place = worktreeOf ? `${root}, which shares the approvals of ${worktreeOf}` : root;
  return (
    // A modal menu locks scrolling with a style tag, which the content security policy refuses.
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger
        className="workspace-trigger"
        aria-label={revealOnOneLine(`${kind}: ${workspace.name}`)}
        title={revealOnOneLine(place)}
      >
        <WorkspaceIcon workspace={workspace} />
        <span className="workspace-label">
          <span className="truncate">{revealOnOneLine(kind)}</span>{" "}
          <strong className="truncate">{revealOnOneLine(workspace.name)}</strong>
        </span>
        <ChevronsUpDown />
      </DropdownMenu.Trigger>
      <DropdownMenu.Content className="menu" align="start" sideOffset={6} collisionPadding={8} loop>
        <WorkspaceItem workspace={personal} current={workspace} />
        {recent.length > 0 && (
          <DropdownMenu.Label className="menu-label">Recent projects</DropdownMenu.Label>
        )}
        {recent.map((project) => (
          <WorkspaceItem key={project.root} workspace={project} current={workspace} />
        ))}
        <DropdownMenu.Separator className="menu-separator" />
        <DropdownMenu.Item className="menu-item" onSelect={() => attempt("chooseWorkspace", {})}>
          <FolderOpen className="menu-icon" />
          <span className="workspace-label">Open project…</span>
          <KeyHint shortcut={{ key: "O" }} />
        </DropdownMenu.Item>
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}
