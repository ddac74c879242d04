import type { ReactNode } from "react";
import type { AppState } from "../../shared/ipc-results.ts";
import { Section } from "../ui/Section.tsx";
import { hasUnmanaged, UnmanagedList } from "./UnmanagedList.tsx";
import { useInventories } from "./use-inventories.ts";

const FIRST_ROWS = 4;

/** For the first-run screen, where it takes no room unless there is something to adopt. */
export function AlreadyInstalled({ state }: { state: AppState }): ReactNode {
  const reply = useInventories(state);
  if (reply.step !== "ready" || !hasUnmanaged(reply.value)) {
    return null;
  }
  return (
    <div className="first-run-section">
      <Section
        title="Already in your agents"
        note="They load without an approval. Adopt one to review and seal it."
      >
        <UnmanagedList inventories={reply.value} first={FIRST_ROWS} />
      </Section>
    </div>
  );
}
