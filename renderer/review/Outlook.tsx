import { TriangleAlert } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { agentName } from "../../shared/agent-names.ts";
import type { BoundaryOutlook } from "../../shared/ipc-results.ts";
import type { Review } from "../../shared/review.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Fact } from "../ui/Facts.tsx";
import { Hash } from "../ui/Hash.tsx";
import { Hint } from "../ui/Hint.tsx";
import { PackageText } from "../ui/PackageText.tsx";

/** By boundary. Empty until main has answered. */
export function useOutlooks({ digest }: Review): Map<string, BoundaryOutlook> {
  const request = useCallback(() => call("describeBoundaries", { digest }), [digest]);
  const reply = useReply(request);
  const outlooks = reply.step === "ready" ? reply.value : [];
  return new Map(outlooks.map((outlook) => [outlook.id, outlook]));
}

interface OutlookProps {
  id: string;
  hash: string;
  outlook?: BoundaryOutlook;
}

export function Outlook({ id, hash, outlook }: OutlookProps): ReactNode {
  return (
    <>
      <dl className="boundary-facts">
        {outlook?.mappings.map(({ agent, description }) => (
          <Fact key={agent} label={`In ${agentName(agent)}`}>
            <PackageText text={description} />
          </Fact>
        ))}
        <Fact label="Hash">
          <Hash value={hash} name={`the hash of ${id}`} />
        </Fact>
      </dl>
      {outlook?.obstacle && (
        <p className="boundary-caveat">
          <TriangleAlert />
          <Hint text={outlook.obstacle} />
        </p>
      )}
    </>
  );
}
