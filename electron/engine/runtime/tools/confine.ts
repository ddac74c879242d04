import { homedir } from "node:os";
import { relative, resolve, sep } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { isInside } from "../../base/files/inside.ts";
import { realTarget } from "../../base/files/real-target.ts";
import type { Workspace } from "../../base/workspace.ts";
import { type Access, type Fence, fenceFor } from "./fence.ts";
import type { MayRead, PreparedCall } from "./tool.ts";

/** What a file tool works on, once it has been found to be within bounds. */
export interface Target {
  /** Real and absolute. */
  path: string;
  root: string;
  fence: Fence;
  mayRead: MayRead;
  signal: AbortSignal | undefined;
}

/** A path as results show it: from the workspace, with forward slashes. */
export function shownPath(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, "/") || ".";
}

export function confine(
  given: string,
  caller: Workspace,
  access: Access,
): { path: string; fence: Fence } {
  const spelled = resolve(caller.root, given.replace(/^~(?=$|\/)/, homedir));
  const path = realTarget(spelled);
  if (path === undefined) {
    throw new Refusal("unsafe-path", `${given} leads into a circle of links.`, "Repair the links.");
  }
  if (!isInside(caller.root, path)) {
    const how = isInside(caller.root, spelled) ? "leads, by a link, out of" : "is outside";
    throw new Refusal("denied", `${given} ${how} the workspace.`, `Use a path in ${caller.root}.`);
  }
  const fence = fenceFor(caller, access);
  const what = fence(path) ?? fence(spelled);
  if (what !== undefined) {
    const verb = access === "read" ? "read" : "change";
    throw new Refusal(
      "denied",
      `The file tools do not ${verb} ${given}: it is ${what}.`,
      `Ask the user to ${verb} it. No rule allows this.`,
    );
  }
  return { path, fence };
}

/** Confines now, and again when the call runs: a person may take minutes to answer. */
export function prepareOnPath<Value>(
  given: string,
  caller: Workspace,
  access: Access,
  work: (target: Target) => Promise<Value> | Value,
): PreparedCall<Value> {
  const decided = confine(given, caller, access).path;
  return {
    operation: { type: access, path: decided },
    async run(signal?: AbortSignal, mayRead: MayRead = () => true): Promise<Value> {
      const { path, fence } = confine(given, caller, access);
      if (path !== decided) {
        throw new Refusal(
          "denied",
          `${given} no longer leads to the file that was allowed.`,
          "Make the call again.",
        );
      }
      return work({ path, root: caller.root, fence, mayRead, signal });
    },
  };
}
