import { create } from "zustand";
import type { Failure } from "../../shared/failure.ts";
import type { ServerPreview } from "../../shared/ipc-results.ts";
import type { RegistrySearch } from "../../shared/new-server.ts";
import { call } from "../state/bridge.ts";
import { fetching } from "../state/fetch-store.ts";
import { showExtension } from "../state/navigation-store.ts";
import { showToast } from "../state/toast-store.ts";
import { waitIn } from "../state/wait-in.ts";

export interface ServerForm {
  step: "form";
  /** Only ever a name in the registry. Pasted text may hold a secret, and is not kept. */
  listed?: string;
  error?: Failure;
  isReading?: boolean;
}

export interface ServerReview {
  step: "review";
  preview: ServerPreview;
  error?: Failure;
  isWorking?: boolean;
}

export const useAddServer = create<{ step: "closed" } | ServerForm | ServerReview>(() => ({
  step: "closed",
}));

type Search =
  | { step: "idle" | "working" }
  | { step: "failed"; error: Failure; query: string }
  | { step: "found"; found: RegistrySearch; query: string };

export const useRegistrySearch = create<Search>(() => ({ step: "idle" }));

export function openAddServer(): void {
  useAddServer.setState({ step: "form" }, true);
}

/** For when main has already dropped the preview. */
export function abandonAddServer(): void {
  useAddServer.setState({ step: "closed" }, true);
}

export function closeAddServer(): void {
  abandonAddServer();
  void call("discardPreview", {});
}

export async function reviewServer(text: string, name: string = ""): Promise<void> {
  const form: ServerForm = { step: "form", listed: /^registry:\S+$/.exec(text)?.[0] };
  const reply = call("previewServer", { text, name });
  const outcome = await waitIn(useAddServer, { ...form, isReading: true }, reply);
  if (outcome !== undefined) {
    useAddServer.setState(
      outcome.ok ? { step: "review", preview: outcome.value } : { ...form, error: outcome.error },
      true,
    );
  }
}

export async function importServer(preview: ServerPreview): Promise<void> {
  const reply = call("importServer", { token: preview.token });
  const outcome = await waitIn(useAddServer, { step: "review", preview, isWorking: true }, reply);
  if (outcome?.ok === false) {
    useAddServer.setState({ step: "review", preview, error: outcome.error }, true);
  } else if (outcome !== undefined) {
    const { extension, needed } = outcome.value;
    const values = needed.length > 0 ? ` Then fill in ${needed.join(", ")} under Servers.` : "";
    abandonAddServer();
    showExtension(extension);
    showToast({
      tone: "success",
      message: `Imported ${extension.name}.`,
      hint: `It is disabled until you enable it.${values}`,
    });
  }
}

export async function searchRegistry(query: string): Promise<void> {
  const reply = fetching("Searching the MCP registry…", call("searchServers", { query }));
  const outcome = await waitIn(useRegistrySearch, { step: "working" }, reply);
  if (outcome?.ok === false) {
    useRegistrySearch.setState({ step: "failed", error: outcome.error, query }, true);
  } else if (outcome !== undefined) {
    const found = outcome.value;
    useRegistrySearch.setState(found ? { step: "found", found, query } : { step: "idle" }, true);
  }
}
