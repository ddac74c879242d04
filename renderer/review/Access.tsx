import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { accessLines } from "../../shared/access.ts";
import { SHARED_BY_HOOKS, sharesAccess } from "../../shared/hook-access.ts";
import type { Boundary } from "../../shared/review.ts";
import { Button } from "../ui/Button.tsx";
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

/** For what is approved, a change is an approval. For what is ticked, it goes with the first yes. */
function changeOf(boundary: Boundary, controls?: BoundaryControls): BoundaryControls["onAccess"] {
  if (boundary.approved) {
    return controls?.onAccess;
  }
  return controls?.ticked.has(boundary.hash) ? controls.onChooseAccess : undefined;
}

export function ChangeAccess({ boundary, controls }: ChangeAccessProps): ReactNode {
  const { confinement } = boundary;
  const onAccess = changeOf(boundary, controls);
  if (onAccess === undefined || !confinement || !canChangeAccess(confinement)) {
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
  const hook = hooks.find((each) => changeOf(each, controls)) ?? hooks[0];
  if (hook?.confinement === undefined) {
    return null;
  }
  const pending = hooks.filter(({ approved }) => !approved);
  return (
    <div className="boundary">
      <div className="card-row">
        <span className="boundary-title card-row-main">
          Each of the {hooks.length} command hooks has this access
        </span>
        {controls && pending.length > 1 && (
          <Button size="small" onClick={() => controls.onTickAll(pending)}>
            Tick {pending.length} hooks
          </Button>
        )}
      </div>
      <TermLines lines={accessLines(hook.confinement)} />
      <ChangeAccess boundary={hook} controls={controls} />
    </div>
  );
}
