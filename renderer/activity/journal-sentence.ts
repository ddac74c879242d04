import { agentNames } from "../../shared/agent-names.ts";
import { AGENT_IDS } from "../../shared/delivery.ts";
import { partName } from "../../shared/part-names.ts";
import type { JournalDetail, JournalEvent } from "../../shared/workspace.ts";

function subjectOf(extension: string | undefined): string {
  return extension === undefined ? "an extension" : `the ${extension.replace(":", " “")}”`;
}

function agentOf({ agent }: JournalDetail): string {
  return agentNames(AGENT_IDS.filter((id) => id === agent)) || "an agent";
}

/** For the actions that are not a verb with an extension as its object. */
function attemptOf({ action = "act on", extension, boundary, tool }: JournalDetail): string {
  const subject = subjectOf(extension);
  switch (action) {
    case "call":
      return `call ${tool ?? "a tool"} of ${subject}`;
    case "start":
      return `start ${boundary ? `the ${partName(boundary)}` : "a server"} of ${subject}`;
    case "credentials set":
      return `save a credential of ${subject}`;
    case "login":
      return `sign in to a server of ${subject}`;
    case "rollback":
      return `roll back ${subject}`;
    default:
      return `${action} ${subject}`;
  }
}

function pinsSentence({ action, tool }: JournalDetail, server: string): string {
  if (action === "always") {
    return `Allowed every call of ${tool} of ${server}`;
  }
  const choice = { "agent-asks": "your agent", "plugseal-asks": "Plugseal" }[action ?? ""];
  return `Pinned the tools of ${server}${choice ? `, and chose that ${choice} asks` : ""}`;
}

export function journalSentence({ kind, detail }: JournalEvent): string {
  const subject = subjectOf(detail.extension);
  const { publisher = "a publisher" } = detail;
  const part = detail.boundary ? `the ${partName(detail.boundary)}` : "a part";
  switch (kind) {
    case "imported":
      return `Imported ${subject}`;
    case "enabled":
      return `Approved and enabled ${subject}`;
    case "updated":
      return `Approved another version of ${subject}`;
    case "disabled":
      return `Disabled ${subject}`;
    case "removed":
      return `Removed ${subject}`;
    case "restored":
      return `Restored the approved version of ${subject}`;
    case "recovered":
      return `Put ${subject} back from the trash`;
    case "commands-accepted":
      return `Accepted the list of commands of ${subject}`;
    case "setting-changed":
      return `Changed the setting ${detail.field} of ${subject}`;
    case "boundary-approved":
      return `Approved ${part} of ${subject}${detail.policy ? `, as ${detail.policy}` : ""}`;
    case "boundary-revoked":
      return `Revoked ${part} of ${subject}`;
    case "risk-accepted":
      return `Accepted the risk of ${part} of ${subject}: ${detail.reason}`;
    case "selected":
      return `Selected ${subject}`;
    case "unselected":
      return `Dropped your selection of ${subject}`;
    case "declined":
      return `Declined ${subject} under the rule ${detail.rule}: ${detail.reason}`;
    case "undeclined":
      return `Took back the decline of ${subject}`;
    case "publisher-trusted":
      return `Trusted the key of ${publisher}`;
    case "publisher-revoked":
      return `Revoked trust in the key of ${publisher}`;
    case "credential-set":
      return `Saved the credential ${detail.field} of ${subject}`;
    case "credential-cleared":
      return `Deleted the credential ${detail.field} of ${subject}`;
    case "tools-pinned":
      return pinsSentence(detail, `${part} of ${subject}`);
    case "rules-approved":
      return `Approved the rules in ${detail.file}`;
    case "rules-revoked":
      return `Revoked the approval of ${detail.file}`;
    case "rules-edited":
      return `Changed your own ${detail.field} rules`;
    case "call-approved":
      return `Allowed one call of ${detail.tool} of ${subject}`;
    case "review-signed":
      return `Signed a review of ${subject}`;
    case "review-withdrawn":
      return `Withdrew the reviews of ${subject}`;
    case "reviewer-trusted":
      return "Trusted a reviewer's key";
    case "reviewer-revoked":
      return "Revoked trust in a reviewer's key";
    case "linked":
      return `Linked ${agentOf(detail)}`;
    case "unlinked":
      return `Unlinked ${agentOf(detail)}`;
    case "adopted":
      return `Adopted ${subject}`;
    case "adoption-undone":
      return `Undid the adoption of ${subject}`;
    case "moved":
      return `Followed the project here from ${detail.from}`;
    case "undone":
      return "Took back the last change, which was cut off before it was saved";
    case "pruned":
      return "Cleared unused sealed copies, old trash and old downloads";
    case "refused":
      return `${detail.code === "declined" ? "Chose not" : "Refused"} to ${attemptOf(detail)}`;
  }
}
