import type { Failure } from "../../../shared/failure.ts";

type Listener = (notice: Failure) => void;

const listeners = new Set<Listener>();

/** Reports something that went wrong beside a change that did succeed. */
export function announce(notice: Failure): void {
  for (const listener of listeners) {
    listener(notice);
  }
}

export function onNotice(listener: Listener): void {
  listeners.add(listener);
}
