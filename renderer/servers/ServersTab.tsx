import { type ReactNode, useCallback } from "react";
import type { Review } from "../../shared/review.ts";
import type { Installed } from "../../shared/workspace.ts";
import type { Service } from "../review/controls.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { LongList } from "../ui/LongList.tsx";
import { Replied } from "../ui/Replied.tsx";
import { ServerSection } from "./ServerSection.tsx";
import "./ServersTab.css";

interface ServersTabProps {
  row: Installed;
  review: Review;
  service: Service;
}

export function ServersTab({ row, review, service }: ServersTabProps): ReactNode {
  const { kind, id } = row;
  const request = useCallback(() => call("listCredentials", { kind, id }), [kind, id]);
  const reply = useReply(request, row);
  const boundaries = review.boundaries.filter((boundary) => boundary.kind === "mcp");
  return (
    <Replied reply={reply} waiting="Reading its servers…">
      {(credentials) => (
        <LongList className="servers sections" items={boundaries} first={10}>
          {(boundary) => (
            <ServerSection
              row={row}
              digest={review.digest}
              boundary={boundary}
              service={service}
              credentials={credentials}
            />
          )}
        </LongList>
      )}
    </Replied>
  );
}
