import { count } from "../../../shared/wording.ts";
import { openLocal } from "../../engine/sources/local.ts";
import { type Candidate, scanSource } from "../../engine/sources/scan.ts";
import { columns, shortened } from "../output/layout.ts";
import { type Span, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

function cellsOf({ path, format, description = "", error }: Candidate): Span[] {
  const note = error ? styled("red", `Error: ${error.message}`) : shortened(description, 60);
  return [path, styled("dim", format), note];
}

export async function scan(folder: string, options: { strict?: boolean }): Promise<Report> {
  const candidates = await scanSource(openLocal(folder), options.strict ?? false);
  const next =
    "Read one with `plugseal review <path>`, or copy all in with `plugseal import --all`.";
  return {
    json: { candidates },
    lines: () =>
      candidates.length === 0
        ? [`No SKILL.md or plugin.json was found in ${folder}.`]
        : [
            ...columns(candidates.map(cellsOf)),
            "",
            `${count(candidates.length, "candidate")}. ${next}`,
          ],
  };
}
