import type { ReactNode } from "react";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import "./Notes.css";

/** What Plugseal cannot do for the user, such as Codex's own trust step. */
export function Notes({ title, notes }: { title: string; notes: string[] }): ReactNode {
  if (notes.length === 0) {
    return null;
  }
  return (
    <Notice tone="info" title={title}>
      <ul className="notes">
        {notes.map((note) => (
          <li key={note}>
            <PackageText text={note} />
          </li>
        ))}
      </ul>
    </Notice>
  );
}
