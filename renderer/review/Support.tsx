import { TriangleAlert } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { agentName } from "../../shared/agent-names.ts";
import type { BoundarySupport } from "../../shared/ipc-results.ts";
import type { Review } from "../../shared/review.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Fact } from "../ui/Facts.tsx";
import { Hash } from "../ui/Hash.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { PackageText } from "../ui/PackageText.tsx";

/** By boundary. Empty until main has answered. */
export function useSupport({ digest }: Review): Map<string, BoundarySupport> {
  const request = useCallback(() => call("describeBoundaries", { digest }), [digest]);
  const reply = useReply(request);
  const supports = reply.step === "ready" ? reply.value : [];
  return new Map(supports.map((support) => [support.id, support]));
}

interface SupportProps {
  name: string;
  hash: string;
  support?: BoundarySupport;
}

export function Support({ name, hash, support }: SupportProps): ReactNode {
  return (
    <>
      <dl className="boundary-facts">
        {support?.mappings.map(({ agent, description }) => (
          <Fact key={agent} label={`In ${agentName(agent)}`}>
            <PackageText text={description} />
          </Fact>
        ))}
        <Fact label="Hash">
          <Hash value={hash} name={`the hash of the ${name}`} />
        </Fact>
      </dl>
      {support?.obstacle && (
        <p className="boundary-caveat">
          <TriangleAlert />
          <NextStep hint={support.obstacle} />
        </p>
      )}
    </>
  );
}
