import { create } from "zustand";

const MOST_TOASTS = 3;

interface ToastContent {
  tone: "success" | "info" | "danger";
  message: string;
  hint?: string;
  action?: { label: string; run: () => void };
}

export interface Toast extends ToastContent {
  id: number;
}

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

let lastId = 0;

/** A new toast replaces plain news, which is out of date by now, but not an offer to undo. */
export function showToast(content: ToastContent): void {
  lastId += 1;
  const offers = useToasts.getState().toasts.filter((toast) => toast.action !== undefined);
  useToasts.setState({ toasts: [...offers, { ...content, id: lastId }].slice(-MOST_TOASTS) });
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

export function clearToasts(): void {
  useToasts.setState({ toasts: [] });
}
