import { RefreshCw } from "lucide-react";
import { type ReactNode, useContext } from "react";
import { groupParts, type MissingPart, type PartGroup, partNames } from "../../shared/delivery.ts";
import { Button } from "../ui/Button.tsx";
import { CloseOverlay } from "../ui/close-overlay.ts";
import { LongList } from "../ui/LongList.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { checkAgain } from "./incomplete-store.ts";

const CAUSES: Record<MissingPart["cause"], string> = {
  unapproved: "Not approved",
  unset: "Needs a value",
  unsupported: "Not supported",
  forbidden: "Forbidden by the agent's settings",
  untrusted: "Waits for your trust",
};

function Group({ group: { parts, cause, reason, hint } }: { group: PartGroup }): ReactNode {
  const isInDialog = useContext(CloseOverlay) !== undefined;
  // These steps are taken in the agent, whose files Plugseal does not watch.
  const isInAgent = cause === "forbidden" || cause === "untrusted";
  return (
    <>
      <div className="cluster">
        <strong>
          <PackageText text={partNames(parts)} />
        </strong>
        <span className="faint">{CAUSES[cause]}</span>
      </div>
      <p className="soft">
        <NextStep hint={reason} /> <NextStep hint={hint} />{" "}
        {isInAgent && !isInDialog && (
          <span className="next-step-button">
            <Button size="small" icon={RefreshCw} onClick={checkAgain}>
              Check again
            </Button>
          </span>
        )}
      </p>
    </>
  );
}

export function MissingParts({ parts }: { parts: MissingPart[] }): ReactNode {
  return (
    <LongList className="card-rows" items={groupParts(parts)} first={10}>
      {(group) => <Group group={group} />}
    </LongList>
  );
}
