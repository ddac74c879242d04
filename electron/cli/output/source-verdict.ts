import { refuseProblems } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import type { PackageVerdict, SourceVerdict } from "../../engine/api/authoring/validate.ts";
import type { Report } from "../report.ts";
import { problemLines } from "./failure.ts";
import { columns, indented, section } from "./layout.ts";
import { type Span, styled } from "./terminal.ts";

function packageJson({ path, extension, digest, problems, warnings }: PackageVerdict): object {
  const boundaries = extension?.boundaries.map(({ id, kind, contractHash }) => {
    return { id, kind, hash: contractHash };
  });
  const valid = problems.length === 0;
  return { path, valid, identity: extension?.identity, digest, boundaries, problems, warnings };
}

function packageCells({ path, extension, problems }: PackageVerdict): Span[] {
  const verdict = problems.length === 0 ? styled("green", "valid") : styled("red", "invalid");
  return [verdict, path, extension?.boundaries.map(({ id }) => id).join(", ") ?? ""];
}

export function sourceReport(verdict: SourceVerdict): Report {
  const { sourceId, packages } = verdict;
  const problems = [verdict, ...packages].flatMap((each) => each.problems);
  const warnings = [verdict, ...packages].flatMap((each) => each.warnings);
  const valid = problems.length === 0;
  return {
    json: { valid, executed: false, sourceId, packages: packages.map(packageJson), warnings },
    lines: () => [
      [
        valid ? styled("green", "Valid: ") : styled("red", "Invalid: "),
        `${sourceId} (a source of ${count(packages.length, "plugin")})`,
      ],
      ...indented(columns(packages.map(packageCells))),
      ...section("Warnings", problemLines(warnings)),
    ],
    error: valid ? undefined : refuseProblems("invalid-package", problems).toFailure(),
  };
}
