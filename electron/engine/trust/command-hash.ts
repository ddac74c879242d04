import type { CommandHash } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Package } from "../formats/package.ts";
import { formatById } from "../formats/table.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { isHash, sameHash } from "./accept.ts";
import { readManagedPolicy } from "./policy/managed.ts";

/** A person's yes to what a package registers. It covers no code, and so approves nothing. */
export interface CommandHashAnswer {
  hash: string;
  action: "install" | "update";
}

function commandHashOf({ extension }: Package): CommandHash {
  if (extension.surface === undefined) {
    throw new Refusal(
      "usage",
      `${extension.id} (${formatById(extension.format).label}) has no command hash.`,
      "Leave --accept-command out, and give --accept <digest>.",
    );
  }
  return extension.surface;
}

/** As with a digest, the refusal never quotes the present hash: that is to be had from a review. */
function assertCommandHashAccepted(opened: Package, accepted: string): void {
  const { hash } = commandHashOf(opened);
  const subject = { extension: refKey(opened.extension), digest: opened.snapshot.digest, hash };
  if (!isHash(accepted)) {
    throw new Refusal(
      "command-mismatch",
      "Accept-command hash must be a 64-character SHA-256 value from --json.",
      "Give the whole command_hash that the review prints.",
    ).about(subject);
  }
  if (!sameHash(accepted, hash)) {
    throw new Refusal(
      "command-mismatch",
      "Command hash mismatch. Manifest may have changed. Re-run with --json and accept the new hash.",
      "Nothing was changed. Read the commands, hooks and tools again before you accept.",
    ).about({ ...subject, acceptedHash: accepted.toLowerCase() });
  }
}

export function checkedCommandHash(
  opened: Package,
  action: CommandHashAnswer["action"],
  hash: string | undefined,
): CommandHashAnswer | undefined {
  if (hash === undefined) {
    return undefined;
  }
  assertCommandHashAccepted(opened, hash);
  return { hash, action };
}

/** Journals a hash that has been checked, if the change commits. */
export function acceptCommandHash(
  transaction: Transaction,
  opened: Package,
  pin: CommandHashAnswer,
): void {
  const { extension, snapshot } = opened;
  const isRequired = readManagedPolicy().pluginInstall === "restricted";
  transaction.journal.push({
    kind: "commands-accepted",
    detail: {
      extension: refKey(extension),
      version: extension.version,
      digest: snapshot.digest,
      hash: commandHashOf(opened).hash,
      acceptedHash: pin.hash.toLowerCase(),
      scopes: [...new Set(extension.permissions.map(({ id }) => id))].join(" "),
      action: pin.action,
      policy: isRequired ? "require_accept_command" : "host_default",
    },
  });
}
