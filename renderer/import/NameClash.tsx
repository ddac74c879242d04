import type { ReactNode } from "react";
import type { Preview } from "../../shared/ipc-results.ts";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import "../ui/Field.css";

interface NameClashProps {
  preview: Preview;
  newId: string;
  isTaken: boolean;
  /** Otherwise the other is among those that were chosen with it. */
  isInstalled: boolean;
  onChange: (id: string) => void;
}

export function NameClash(props: NameClashProps): ReactNode {
  const { preview, newId, isTaken, isInstalled, onChange } = props;
  const { kind, id } = preview.review;
  const where = isInstalled ? "already installed" : "earlier in this list";
  const title = <PackageText text={`A ${kind} with the id “${id}” is ${where}`} />;
  if (!preview.canRename) {
    return (
      <Notice tone="warning" title={title}>
        <p>
          Plugseal never overwrites, and this format fixes the id in the manifest. Remove the
          installed one first, or import into another workspace.
        </p>
      </Notice>
    );
  }
  return (
    <Notice tone="warning" title={title}>
      <p>Plugseal never overwrites. Give this one another id to keep both.</p>
      <div className="cluster">
        <label className="field">
          <span className="faint">Import as</span>
          <input
            value={newId}
            size={32}
            maxLength={200}
            spellCheck={false}
            aria-invalid={isTaken}
            onChange={(event) => onChange(event.target.value)}
          />
        </label>
        <span aria-live="polite">{isTaken && "That id is taken too."}</span>
      </div>
    </Notice>
  );
}
