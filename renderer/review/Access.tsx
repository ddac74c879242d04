import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { accessLines } from "../../shared/access.ts";
import { SHARED_BY_HOOKS, sharesAccess } from "../../shared/hook-access.ts";
import type { Boundary } from "../../shared/review.ts";
import { PackageText } from "../ui/PackageText.tsx";
import { AccessForm, canChangeAccess } from "./AccessForm.tsx";
import type { BoundaryControls } from "./controls.ts";

export function TermLines({ lines }: { lines: { text: string; isWarning: boolean }[] }): ReactNode {
  return lines.map(({ text, isWarning }) => (
    <p key={text} className={isWarning ? "boundary-caveat" : "faint"}>
      {isWarning && <TriangleAlert />}
      <PackageText text={text} />
    </p>
  ));
}

interface ChangeAccessProps {
  boundary: Boundary;
  controls?: BoundaryControls;
}

/** Only for what is approved, since a change is an approval. */
export function ChangeAccess({ boundary, controls }: ChangeAccessProps): ReactNode {
  const { approved, confinement } = boundary;
  const onAccess = controls?.onAccess;
  if (!approved || onAccess === undefined || !confinement || !canChangeAccess(confinement)) {
    return null;
  }
  return (
    <details className="boundary-access">
      <summary>Change access</summary>
      <div className="stack">
        {sharesAccess(boundary) && <p className="faint">{SHARED_BY_HOOKS}</p>}
        <AccessForm confinement={confinement} onAsk={(access) => onAccess(boundary, access)} />
      </div>
    </details>
  );
}

interface HooksAccessProps {
  /** They all have the same access. */
  hooks: Boundary[];
  controls?: BoundaryControls;
}

export function HooksAccess({ hooks, controls }: HooksAccessProps): ReactNode {
  const hook = hooks.find(({ approved }) => approved) ?? hooks[0];
  if (hook?.confinement === undefined) {
    return null;
  }
  return (
    <div className="boundary card">
      <span className="boundary-title">Access of each of the {hooks.length} command hooks</span>
      <TermLines lines={accessLines(hook.confinement)} />
      <ChangeAccess boundary={hook} controls={controls} />
    </div>
  );
}
