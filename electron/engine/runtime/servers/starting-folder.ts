import { type Hint, joinHints } from "../../../../shared/hint.ts";
import type { Server } from "../../trust/approved.ts";

const READ_ONLY = /read-only file system/i;
/** Node and Python put the path after the error, and shells and Go before it. */
const OF_RELATIVE_PATH =
  /file system[,:] (?:\w+ )?['"][^/'"]|(?:open|create|mkdir|touch|directory) ['‘]?[^\s/'‘]\S*: read-only/i;
const LENGTH = 4000;

/** A `cwd` is in the sealed copy, unless it begins with the placeholder of the project. */
export function startsInSealedCopy(server: Server): boolean {
  const { startsInProject, transport, placeholders } = server.contribution;
  if (startsInProject) {
    // Personal's runs in every project, and a stranger's clone must not decide what `pipx` starts.
    return server.sealed.workspace.personal && !server.codeIsSealed && !server.packages;
  }
  const [first = ""] = transport.type === "stdio" ? (transport.cwd ?? "").split("/") : [];
  return placeholders?.[first]?.type !== "workspace";
}

/** The cause and the step, if it tried to write in its sealed copy. No wider access would help. */
export function sealedCopyHint(server: Server, said: string): Hint | undefined {
  const refused = said
    .slice(-LENGTH)
    .split("\n")
    .filter((line) => READ_ONLY.test(line));
  const isRelative =
    startsInSealedCopy(server) && refused.some((line) => OF_RELATIVE_PATH.test(line));
  if (!isRelative && !refused.some((line) => line.includes(server.sealed.folder))) {
    return undefined;
  }
  return joinHints(
    isRelative
      ? "It starts in its sealed copy, which is read-only, so it cannot write by a relative path."
      : "It seems to write in its sealed copy, which is read-only.",
    "Give it a full path in the project, or ask its author to have it write in its data folder.",
  );
}
