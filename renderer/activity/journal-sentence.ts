import type { JournalEvent } from "../../shared/workspace.ts";

function subjectOf(extension: string | undefined): string {
  return extension === undefined ? "an extension" : `the ${extension.replace(":", " “")}”`;
}

export function journalSentence({ kind, detail }: JournalEvent): string {
  const subject = subjectOf(detail.extension);
  const { boundary = "a boundary", publisher = "a publisher", action = "act on" } = detail;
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
    case "boundary-approved":
      return `Approved ${boundary} of ${subject}`;
    case "boundary-revoked":
      return `Revoked ${boundary} of ${subject}`;
    case "publisher-trusted":
      return `Trusted the key of ${publisher}`;
    case "publisher-revoked":
      return `Revoked trust in the key of ${publisher}`;
    case "credential-set":
      return `Saved the credential ${detail.field} of ${subject}`;
    case "credential-cleared":
      return `Deleted the credential ${detail.field} of ${subject}`;
    case "tools-pinned":
      return `Pinned the tools of ${boundary} of ${subject}`;
    case "rules-approved":
      return `Approved the rules in ${detail.file}`;
    case "call-approved":
      return `Allowed one call of ${detail.tool}`;
    case "refused":
      return `${detail.code === "declined" ? "Chose not" : "Refused"} to ${action} ${subject}`;
  }
}
