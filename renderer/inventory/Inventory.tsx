import type { ReactNode } from "react";
import type { AppState } from "../../shared/ipc-results.ts";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";
import { AdoptedList } from "./AdoptedList.tsx";
import { hasUnmanaged, UnmanagedList } from "./UnmanagedList.tsx";
import { useInventories } from "./use-inventories.ts";

export function Inventory({ state }: { state: AppState }): ReactNode {
  const reply = useInventories(state);
  return (
    <>
      <Section heading="h2" title="Unmanaged" note="Your agents load these without an approval.">
        <Replied reply={reply} waiting="Reading your agents' folders…">
          {(inventories) =>
            hasUnmanaged(inventories) ? (
              <UnmanagedList inventories={inventories} />
            ) : (
              <div className="card card-rows">
                <p className="soft">
                  No other skill, MCP server, plugin or hook was found in your agents' folders.
                </p>
              </div>
            )
          }
        </Replied>
      </Section>
      {reply.step === "ready" && <AdoptedList inventories={reply.value} />}
    </>
  );
}
