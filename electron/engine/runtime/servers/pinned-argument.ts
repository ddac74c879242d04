import { Refusal } from "../../../../shared/failure.ts";
import type { PackageTree, Replacement } from "../../../../shared/packages.ts";
import type { Server } from "../../trust/approved.ts";
import type { Launch } from "./launch.ts";
import { aboutServer, serverLabel } from "./supervisor.ts";

/** The declared command, with the approved commit or digest in place of a name that can move. */
export function withPinnedArgument(
  server: Server,
  launch: Launch,
  { index, from, to }: Replacement,
  kind: PackageTree["kind"],
): Launch {
  const word = launch.args[index] ?? "";
  if (word !== from && !word.endsWith(`=${from}`)) {
    const message = `A setting of the ${serverLabel(server)} adds arguments before ${from}, so it was not started.`;
    throw aboutServer(server, new Refusal("denied", message, "Give that setting one value."));
  }
  const args = launch.args.with(index, word.slice(0, -from.length) + to);
  // A runner still fetches dependencies, and a stranger's clone must not say from where.
  const { sealed, contribution } = server;
  const mayBeSteered =
    kind === "commit" && sealed.workspace.personal && contribution.startsInProject;
  return { ...launch, args, cwd: mayBeSteered ? sealed.folder : launch.cwd };
}
