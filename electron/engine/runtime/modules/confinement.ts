import { join } from "node:path";
import { type CodeAccess, DEFAULT_ACCESS } from "../../../../shared/access.ts";
import { NATIVE_CODE } from "../../../../shared/extension.ts";
import { type Hint, joinHints } from "../../../../shared/hint.ts";
import type { Workspace } from "../../base/workspace.ts";
import { codeOf } from "../../trust/approved.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import { commonPaths } from "../../trust/policy/writable-roots.ts";
import { hintFor, scopeOf } from "../confinement/approved-code.ts";
import { enclosureOf } from "../confinement/guest.ts";
import type { ChannelOptions } from "../programs/guest-channel.ts";
import type { Member } from "./plan.ts";

function narrowest(all: CodeAccess[]): CodeAccess {
  const [listed, ...others] = all.filter(({ network }) => !network).map(({ hosts = [] }) => hosts);
  const hosts = listed?.filter((host) => others.every((list) => list.includes(host)));
  return {
    ...DEFAULT_ACCESS,
    network: hosts === undefined,
    hosts: hosts?.length ? hosts : undefined,
    read: commonPaths(all.map(({ read, write }) => [...read, ...write])),
    write: commonPaths(all.map(({ write }) => write)),
  };
}

/** Modules share a process, so it gets only what every confined one was approved for. */
export function confinementOfSet(
  members: Member[],
  { caller, policy }: { caller: Workspace; policy: Policy },
  data: string[],
): Pick<ChannelOptions, "enclose" | "hintFor"> {
  const confined = members
    .map(({ sealed }) => codeOf(sealed, NATIVE_CODE))
    .filter(({ access }) => access?.confined);
  const [first] = confined;
  if (first === undefined) {
    return {};
  }
  const all = { ...first, access: narrowest(confined.flatMap(({ access }) => access ?? [])) };
  const code = members.map(({ sealed }) => sealed.folder);
  const scope = scopeOf(all, caller.root, { code, policy });
  const ids = confined.map(({ sealed }) => sealed.id);
  const note = `These share one process, and each needs the access: ${ids.join(", ")}.`;

  function hintForSet(said: string): Hint | undefined {
    const hint = hintFor(all, said, caller.root, { policy });
    return hint && ids.length > 1 ? joinHints(note, hint) : hint;
  }

  return {
    enclose:
      scope && enclosureOf({ ...scope, data, ownHome: join(caller.stateFolder, "modules-home") }),
    hintFor: hintForSet,
  };
}
