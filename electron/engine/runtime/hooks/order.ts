import { compareText } from "../../base/snapshot/snapshot.ts";
import { ledgerKey } from "../../state/ledger.ts";
import { DEFAULT_PRIORITY } from "../../trust/hook-terms.ts";
import type { Selected } from "./select.ts";

/** Hooks that are given the same event. */
export type Group = [Selected, ...Selected[]];

/** Empty for all but tool hooks, which so come last among their priority. */
function identityOf({ toolHook, record, boundary }: Selected): string {
  return toolHook === undefined ? "" : `${record.approval?.identity ?? record.id}#${boundary}`;
}

/** By priority, and then in the order of registration, which does not depend on any history. */
function inOrder(a: Selected, b: Selected): number {
  return (
    (a.priority ?? DEFAULT_PRIORITY) - (b.priority ?? DEFAULT_PRIORITY) ||
    compareText(identityOf(a), identityOf(b)) ||
    Number(b.workspace.personal) - Number(a.workspace.personal) ||
    compareText(ledgerKey(a.record), ledgerKey(b.record)) ||
    a.order - b.order
  );
}

/** In order. Tool hooks make one group, and every other hook is a group of its own. */
export function groupsOf(selected: Selected[]): Group[] {
  const groups: Group[] = [];
  for (const hook of selected.toSorted(inOrder)) {
    const last = groups.at(-1);
    if (hook.toolHook !== undefined && last?.[0].toolHook !== undefined) {
      last.push(hook);
    } else {
      groups.push([hook]);
    }
  }
  return groups;
}
