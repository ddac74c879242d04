import { existsSync } from "node:fs";
import { plugsealHome } from "../base/home.ts";
import { lastAt, whereIs } from "../state/moves/find.ts";
import { ifReadable } from "../state/moves/others.ts";

/** Where the project that was opened at this path is now. The path itself, if that is not known. */
export function presentRoot(root: string): string {
  const project = existsSync(root) ? undefined : ifReadable(() => lastAt(plugsealHome(), root));
  return (project && whereIs(project)) ?? root;
}
