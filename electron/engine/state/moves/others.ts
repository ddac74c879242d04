import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { namesIn } from "../../base/files/names-in.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { isInPlace, keyOfPath, readProjects } from "../../base/projects.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readDeliveriesAt } from "../deliveries.ts";
import type { Deliveries } from "../deliveries-schema.ts";
import { storedLedger } from "./rebase.ts";

/** A project that has state in Plugseal's home. */
export interface Other {
  key: string;
  root: string;
  formerRoots: string[];
  stateFolder: string;
  /** It is no longer at `root`: moved, deleted, replaced or out of reach. */
  isGone: boolean;
}

/** One project's damaged file must not stop another project. */
export function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

export function deliveriesOf({ stateFolder }: Pick<Other, "stateFolder">): Deliveries | undefined {
  return ifReadable(() => readDeliveriesAt(join(stateFolder, "deliveries.json")));
}

/** State of version 1 has no identity, and only its files say whose it is. */
function unlisted(stateFolder: string): Other[] {
  const key = basename(stateFolder);
  const stored = ifReadable(() => storedLedger(stateFolder)) ?? deliveriesOf({ stateFolder });
  const root = stored?.workspace;
  return root !== undefined && keyOfPath(root) === key
    ? [{ key, root, formerRoots: [], stateFolder, isGone: !existsSync(root) }]
    : [];
}

/** Every project but this one, the latest first. */
export function otherProjects({ home, stateFolder: own }: Workspace): Other[] {
  const parent = join(home, "workspaces");
  const listed = readProjects(home).map((project): Other => {
    const { key, root, formerRoots } = project;
    return { key, root, formerRoots, stateFolder: join(parent, key), isGone: !isInPlace(project) };
  });
  const keys = new Set(listed.map(({ key }) => key));
  const names = namesIn(parent).filter((name) => !keys.has(name) && !name.startsWith("."));
  return [...listed.reverse(), ...names.flatMap((name) => unlisted(join(parent, name)))].filter(
    ({ stateFolder }) => stateFolder !== own,
  );
}
