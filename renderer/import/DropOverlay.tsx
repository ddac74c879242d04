import { FolderInput } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { previewDropped } from "./import-store.ts";
import "./DropOverlay.css";

function useIsDraggingFiles(): boolean {
  const [isDragging, setDragging] = useState(false);

  useEffect(() => {
    const controller = new AbortController();
    // Moving between elements enters the next before it leaves the last.
    let depth = 0;

    function listen(
      type: "dragenter" | "dragover" | "dragleave" | "drop",
      handle: (transfer: DataTransfer) => void,
    ): void {
      function listener(event: DragEvent): void {
        if (event.dataTransfer?.types.includes("Files")) {
          event.preventDefault();
          handle(event.dataTransfer);
        }
      }
      window.addEventListener(type, listener, { signal: controller.signal });
    }

    listen("dragenter", () => {
      depth += 1;
      setDragging(true);
    });
    listen("dragover", (transfer) => {
      transfer.dropEffect = "copy";
    });
    listen("dragleave", () => {
      depth = Math.max(0, depth - 1);
      if (depth === 0) {
        setDragging(false);
      }
    });
    listen("drop", (transfer) => {
      depth = 0;
      setDragging(false);
      void previewDropped([...transfer.files]);
    });
    return (): void => controller.abort();
  }, []);

  return isDragging;
}

// Only a popover can be drawn above an open dialog.
function showOnTop(element: HTMLElement | null): void {
  element?.showPopover();
}

export function DropOverlay(): ReactNode {
  const isDragging = useIsDraggingFiles();
  if (!isDragging) {
    return null;
  }
  return (
    <div ref={showOnTop} className="drop-overlay" popover="manual" role="status">
      <FolderInput />
      <strong>Drop to review</strong>
      <p className="soft">
        A folder, a .zip, .tar.gz or .mcpb, a SKILL.md, or a plugin's manifest or script. Nothing is
        imported until you say so.
      </p>
    </div>
  );
}
