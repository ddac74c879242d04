import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Package } from "../formats/package.ts";
import { assertAccepted } from "../trust/accept.ts";
import { readManagedPolicy } from "./managed.ts";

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
