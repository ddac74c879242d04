import { count } from "../../../shared/wording.ts";
import type { JournalEvent } from "../../../shared/workspace.ts";
import { readJournal } from "../../engine/trust/journal.ts";
import { type GlobalOptions, usage, workspaceOf } from "../invocation.ts";
import { columns } from "../output/layout.ts";
import { type Span, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface AuditOptions extends GlobalOptions {
  all?: boolean;
  limit: string;
}

function cellsOf({ ts, kind, workspace, detail }: JournalEvent, everywhere: boolean): Span[] {
  const { action, code, extension, boundary, publisher } = detail;
  const hash = (detail.hash ?? detail.digest ?? detail.fingerprint)?.slice(0, 12);
  return [
    styled("dim", ts),
    ...(everywhere ? [workspace] : []),
    kind === "refused" ? styled("red", kind) : kind,
    [action, extension, boundary, publisher, hash, code].filter(Boolean).join(" "),
  ];
}

export async function audit(options: AuditOptions): Promise<Report> {
  if (!/^[1-9]\d*$/.test(options.limit)) {
    throw usage("--limit takes a whole number above zero.", "For example: --limit 20");
  }
  const { home, root, name } = workspaceOf(options);
  const everywhere = options.all ?? false;
  const wanted = (event: JournalEvent): boolean => everywhere || event.workspace === root;
  const { events, unreadable } = await readJournal(home, wanted, Number(options.limit));
  const rows = events.map((event) => cellsOf(event, everywhere));
  return {
    json: { events, unreadable },
    lines: () => [
      ...(rows.length === 0 ? [`The journal has nothing about ${name} yet.`] : columns(rows)),
      ...(unreadable > 0 ? [`${count(unreadable, "line")} of the journal could not be read.`] : []),
    ],
  };
}
