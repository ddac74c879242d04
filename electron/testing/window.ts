import { Session } from "../app/session/session.ts";
import { scratchWorkspace } from "./workspace.ts";

/** The engine behind a window whose native confirmations `confirm` answers. */
export function openWindow(workspace = scratchWorkspace(), confirm = async () => true) {
  const ignore = () => undefined;
  const host = {
    confirm,
    pick: async () => undefined,
    proxyFor: async () => undefined,
    showState: ignore,
    showProgress: ignore,
    showNotice: ignore,
    warn: ignore,
    serversChanged: ignore,
    showInFolder: ignore,
    copyText: ignore,
  };
  return Object.assign(new Session(host, workspace.root), { workspace });
}
