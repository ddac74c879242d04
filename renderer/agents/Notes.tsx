import type { ReactNode } from "react";
import { type Hint, hintText } from "../../shared/hint.ts";
import { NextStep } from "../ui/NextStep.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import "./Notes.css";

/** What Plugseal cannot do for the user, such as Codex's own trust step. */
export function Notes({ title, notes }: { title: string; notes: Hint[] }): ReactNode {
  if (notes.length === 0) {
    return null;
  }
  return (
    <Notice tone="info" title={title}>
      <ul className="notes">
        {notes.map((note) => (
          <li key={hintText(note)}>
            {typeof note === "string" ? <PackageText text={note} /> : <NextStep hint={note} />}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
