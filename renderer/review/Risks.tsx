import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Boundary } from "../../shared/review.ts";
import { FormField } from "../ui/FormField.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { BoundaryControls } from "./controls.ts";

interface RisksProps {
  boundary: Boundary;
  name: string;
  /** Given while it is about to be approved. */
  controls?: BoundaryControls;
}

export function Risks({ boundary, name, controls }: RisksProps): ReactNode {
  const { hash, risks = [] } = boundary;
  if (risks.length === 0) {
    return null;
  }
  const titles = [...new Set(risks.map(({ title }) => title))].join("; ");
  return (
    <>
      <p className="boundary-caveat">
        <TriangleAlert />
        <PackageText text={`High severity, in its own files: ${titles}.`} />
      </p>
      {controls && (
        <FormField
          label={`Why you accept the risk of the ${name}`}
          help="Required. It goes into the journal."
          value={controls.reasons[hash] ?? ""}
          onChange={(reason) => controls.onReason(boundary, reason)}
        />
      )}
    </>
  );
}
