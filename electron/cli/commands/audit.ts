import { partName } from "../../../shared/part-names.ts";
import { count } from "../../../shared/wording.ts";
import { JOURNAL_KINDS, type JournalEvent } from "../../../shared/workspace.ts";
import { readEvents } from "../../engine/api/audit.ts";
import { type GlobalOptions, usage, workspaceOf } from "../invocation.ts";
import { columns } from "../output/layout.ts";
import { type Span, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface AuditOptions extends GlobalOptions {
  all?: boolean;
  limit: string;
  kind?: string[];
  extension?: string;
}

/** `--kind` takes these words as well as the journal's own. */
function shownKind(kind: string): string {
  return kind.replace(/^boundary-/, "part-");
}

function cellsOf({ ts, kind, workspace, detail }: JournalEvent, everywhere: boolean): Span[] {
  const { action, code, extension, boundary, publisher, field, tool, file, policy } = detail;
  const { rule, reason } = detail;
  const part = boundary && partName(boundary);
  const shownCode = code && shownKind(code);
  const hash = (detail.hash ?? detail.digest ?? detail.fingerprint)?.slice(0, 12);
  return [
    styled("dim", ts),
    ...(everywhere ? [workspace] : []),
    kind === "refused" ? styled("red", kind) : shownKind(kind),
    [action, extension, part, publisher, field, tool, file, hash, policy, shownCode, rule, reason]
      .filter(Boolean)
      .join(" "),
  ];
}

export async function audit(options: AuditOptions): Promise<Report> {
  if (!/^[1-9]\d*$/.test(options.limit)) {
    throw usage("--limit takes a whole number above zero.", "For example: --limit 20");
  }
  const { extension } = options;
  const kinds = options.kind?.map((kind) => kind.replace(/^part-/, "boundary-"));
  const unknown = kinds?.find((kind) => !JOURNAL_KINDS.some((known) => known === kind));
  if (unknown !== undefined) {
    throw usage(
      `No event is of the kind "${unknown}".`,
      `Use one of: ${JOURNAL_KINDS.map(shownKind).join(", ")}`,
    );
  }
  const workspace = workspaceOf(options);
  const { home, name } = workspace;
  const everywhere = options.all ?? false;
  const filter = { workspace: everywhere ? undefined : workspace, kinds, extension };
  const { events, unreadable } = await readEvents(home, filter, Number(options.limit));
  const rows = events.map((event) => cellsOf(event, everywhere));
  const isFiltered = kinds !== undefined || extension !== undefined;
  const nothing = isFiltered ? "No event matches." : `The journal has nothing about ${name} yet.`;
  return {
    json: { events, unreadable },
    lines: () => [
      ...(rows.length === 0 ? [nothing] : columns(rows)),
      ...(unreadable > 0 ? [`${count(unreadable, "line")} of the journal could not be read.`] : []),
    ],
  };
}
