import { lstatSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { View } from "../../base/confine/view.ts";
import { isInside } from "../../base/files/inside.ts";
import { realTarget } from "../../base/files/real-target.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { namesIn } from "./programs.ts";

/** What root could read without any privilege. */
const SYSTEM_KEYS = ["shadow", "shadow-", "gshadow", "gshadow-", "ssl/private"];

export function systemKeys(): string[] {
  const hostKeys = namesIn("/etc/ssh").filter((name) => name.endsWith("_key"));
  return [...SYSTEM_KEYS, ...hostKeys.map((name) => `ssh/${name}`)].map((name) => `/etc/${name}`);
}

/** Sockets that have a path. One can be connected to even where nothing can be changed. */
export function openSockets(): string[] {
  const table = ifReachable(() => readFileSync("/proc/net/unix", "utf8")) ?? "";
  const paths = new Set(table.match(/(?<= \d+ )\/.*/g));
  return [...paths].filter((path) => ifReachable(() => lstatSync(path))?.isSocket());
}

/** Only ever takes access away, and leaves the places in `kept` as they are. */
export function restrict(view: View, path: string, mode: "read" | "hidden", kept: string[]): void {
  const real = realTarget(path);
  const isOpen = real !== undefined && (mode === "read" ? view.canChange(real) : view.shows(real));
  if (isOpen && !kept.includes(real) && !isInside("/dev", real)) {
    view.set(real, mode);
  }
}

/** A folder above a closed place could be renamed and made anew. One with a rule cannot. */
export function holdInPlace(view: View): void {
  for (const { path } of view.rules().filter(({ mode }) => mode !== "write")) {
    let folder = dirname(path);
    while (view.canChange(folder) && view.ruleAt(folder).path !== folder) {
      view.set(folder, "write");
      folder = dirname(folder);
    }
  }
}
