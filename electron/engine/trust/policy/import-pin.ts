import { commandLine } from "../../../../shared/command-line.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { assertAccepted } from "../accept.ts";
import { readManagedPolicy } from "./managed.ts";

/**
 * For an install or update that has no pin, of a package with a command hash. A pinned digest
 * also satisfies the policy, since it covers all that the command hash does.
 */
export function assertPinNotRequired(
  { extension, snapshot }: Package,
  action: "install" | "update",
  target: string,
): void {
  const { pluginInstall, problem } = readManagedPolicy();
  if (extension.surface === undefined || pluginInstall !== "restricted") {
    return;
  }
  const review = commandLine(["plugseal", "plugin", action, target, "--json"]);
  const cause = problem === undefined ? "" : ` The policy cannot be read: ${problem}`;
  throw new Refusal(
    "policy-restricted",
    `This organization requires --accept-command for plugin installs. Run \`${review}\` to review the commands, then pass --accept-command <sha256>.`,
    `To approve the code in the same step, add --accept <digest>.${cause}`,
  ).about({ extension: refKey(extension), digest: snapshot.digest });
}

/** An import approves nothing, so its pin is optional unless an organization requires one. */
export function checkImportPin(opened: Package, accepted: string[] | undefined): void {
  if (accepted !== undefined) {
    assertAccepted(opened, accepted);
    return;
  }
  const { extension, snapshot } = opened;
  const { pluginInstall, problem } = readManagedPolicy();
  if (extension.kind === "plugin" && pluginInstall === "restricted") {
    const cause = problem === undefined ? "" : ` Its policy cannot be read: ${problem}`;
    throw new Refusal(
      "policy-restricted",
      `This organization requires a reviewed digest for plugin installs.${cause}`,
      "Read `plugseal review <source>`, then repeat this command with --accept <digest>.",
    ).about({ extension: refKey(extension), digest: snapshot.digest });
  }
}
