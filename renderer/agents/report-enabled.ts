import { call } from "../state/bridge.ts";
import { showPanel } from "../state/navigation-store.ts";
import { showToast } from "../state/toast-store.ts";

/** What is enabled reaches nobody until an agent is linked, so this points the way. */
export async function reportEnabled(message: string): Promise<void> {
  const agents = await call("listAgents", {});
  const isUnlinked = agents.ok && !agents.value.some(({ linked }) => linked);
  const link = { label: "Link an agent to use it", run: () => showPanel("agents") };
  showToast({ tone: "success", message, link: isUnlinked ? link : undefined });
}
