import { ChevronDown, CircleArrowUp, GitBranch, Undo2 } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactNode, useRef } from "react";
import type { Installed } from "../../shared/workspace.ts";
import { askForSource, previewUpdate } from "./update-store.ts";
import "../ui/Menu.css";

export function VersionMenu({ row }: { row: Installed }): ReactNode {
  const trigger = useRef<HTMLButtonElement>(null);

  // A dialog gives the focus back to where it was, and by then the menu's item is gone.
  function changeSource(): void {
    trigger.current?.focus();
    askForSource(row);
  }

  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger ref={trigger} className="button" data-variant="quiet" data-size="small">
        Version
        <ChevronDown />
      </DropdownMenu.Trigger>
      <DropdownMenu.Content className="menu" data-size="small" align="end" sideOffset={4}>
        <DropdownMenu.Item
          className="menu-item"
          onSelect={() => previewUpdate(row, { type: "origin" })}
        >
          <CircleArrowUp />
          Update…
        </DropdownMenu.Item>
        {row.previousDigest !== undefined && (
          <DropdownMenu.Item
            className="menu-item"
            onSelect={() => previewUpdate(row, { type: "previous" })}
          >
            <Undo2 />
            Roll back…
          </DropdownMenu.Item>
        )}
        <DropdownMenu.Item className="menu-item" onSelect={changeSource}>
          <GitBranch />
          Change source…
        </DropdownMenu.Item>
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}
