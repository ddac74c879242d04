import { create } from "zustand";
import type { Hint } from "../../shared/hint.ts";

const MOST_TOASTS = 3;

interface ToastContent {
  tone: "success" | "info" | "warning" | "danger";
  message: string;
  hint?: Hint;
  action?: { label: string; run: () => void };
  /** The next step. Unlike an action, it goes when the news does. */
  link?: { label: string; run: () => void };
}

export interface Toast extends ToastContent {
  id: number;
}

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

let lastId = 0;

/** A warning arrives just before the news of the change that it is about, and must outlast it. */
function outlasts(toast: Toast, next: ToastContent): boolean {
  return toast.tone === "warning" ? toast.message !== next.message : toast.action !== undefined;
}

/** A new toast replaces plain news, which is out of date by now, but not an offer to undo. */
export function showToast(content: ToastContent): void {
  lastId += 1;
  const kept = useToasts.getState().toasts.filter((toast) => outlasts(toast, content));
  useToasts.setState({ toasts: [...kept, { ...content, id: lastId }].slice(-MOST_TOASTS) });
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

export function clearToasts(): void {
  useToasts.setState({ toasts: [] });
}
