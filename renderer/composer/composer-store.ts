import { create } from "zustand";
import { appendDraft } from "./drafts.ts";

interface ComposerState {
  dock: "open" | "closed";
  text: string;
  /** What Clear took away, until something else is written. */
  cleared?: string;
}

export const useComposer = create<ComposerState>(() => ({ dock: "closed", text: "" }));

export function toggleComposer(): void {
  useComposer.setState(({ dock }) => ({ dock: dock === "open" ? "closed" : "open" }));
}

export function setComposerText(text: string): void {
  useComposer.setState({ text, cleared: undefined });
}

export function addToComposer(draft: string): void {
  setComposerText(appendDraft(useComposer.getState().text, draft));
  useComposer.setState({ dock: "open" });
}

export function clearComposer(): void {
  useComposer.setState(({ text }) => ({ text: "", cleared: text }));
}
