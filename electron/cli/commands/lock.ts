import { LOCKFILE } from "../../../shared/team.ts";
import { count } from "../../../shared/wording.ts";
import { writeLockfile } from "../../engine/api/lock.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";
import { section } from "../output/layout.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

export async function lock(options: GlobalOptions): Promise<Report> {
  const report = await writeLockfile(workspaceOf(options));
  const { added, changed, unchanged, notInstalled, withoutOrigin } = report;
  const total = count(added.length + changed.length + unchanged.length, "extension");
  return {
    json: report,
    lines: () => [
      [styled("green", "Locked"), ` ${total} in ${LOCKFILE}.`],
      ...section("Added", added),
      ...section("Changed", changed),
      ...section("Kept, although not installed here", notInstalled),
      ...section("With no origin that a teammate can reach, so commit the folder", withoutOrigin),
    ],
  };
}
