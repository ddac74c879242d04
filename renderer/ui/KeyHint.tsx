import type { ReactNode } from "react";
import { type Shortcut, shortcutLabel } from "./shortcut.ts";
import "./KeyHint.css";

export function KeyHint({ shortcut }: { shortcut: Shortcut }): ReactNode {
  return (
    <span className="key-hint" aria-hidden="true">
      {shortcutLabel(shortcut)}
    </span>
  );
}
