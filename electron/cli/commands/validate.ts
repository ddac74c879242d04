import { count } from "../../../shared/wording.ts";
import { type Validation, validatePath } from "../../engine/api/authoring/validate.ts";
import { problemLines } from "../output/failure.ts";
import { columns, indented, section } from "../output/layout.ts";
import { sourceReport } from "../output/source-verdict.ts";
import { styled } from "../output/terminal.ts";
import { type PathOptions, packagePath } from "../package-path.ts";
import { failed, type Report } from "../report.ts";

interface ValidateOptions extends PathOptions {
  strict?: boolean;
  sourceId?: string;
  verbose?: boolean;
}

function validReport(
  { extension, label, digest, files: paths }: Extract<Validation, { type: "valid" }>,
  verbose: boolean | undefined,
): Report {
  const { id, kind, format, name, version, manifestDigest, signature, warnings } = extension;
  const runtime = extension.program?.type;
  const files = verbose ? paths : undefined;
  const permissions = extension.permissions.map((permission) => permission.id);
  const contributions = extension.contributions.map((each) => ({
    kind: each.kind,
    name: each.name,
  }));
  // A derived description is a piece of the instructions, which this command never prints.
  const description = extension.derived.includes("description") ? undefined : extension.description;
  const facts: [string, string | undefined][] = [
    ["Name", name],
    ["Version", version],
    ["Runtime", runtime],
    ["Contributions", contributions.map((each) => `${each.kind}:${each.name}`).join(", ")],
    ["Permissions", permissions.join(", ")],
    ["Files", count(paths.length, "file")],
    ["Signature", signature.status],
    ["Manifest digest", manifestDigest],
    ["Digest", digest],
  ];
  const rows = facts.flatMap(([label, value]) => (value ? [[styled("dim", label), value]] : []));
  const identity = { id, kind, format, name, description, version, digest, manifestDigest };
  const contents = { runtime, signature, permissions, contributions, files };
  return {
    json: { valid: true, executed: false, ...identity, ...contents, warnings },
    lines: () => [
      [styled("green", "Valid: "), `${id} (${label})`],
      ...indented(columns(rows)),
      ...section("Files", files ?? []),
      ...section("Warnings", problemLines(warnings)),
    ],
  };
}

export async function validate(
  given: string | undefined,
  options: ValidateOptions,
): Promise<Report> {
  const found = await validatePath(packagePath(given, options), options);
  if (found.type === "invalid") {
    return failed(found.error, { valid: false, executed: false, signature: found.signature });
  }
  return found.type === "source"
    ? sourceReport(found.verdict)
    : validReport(found, options.verbose);
}
