import { count } from "../../../shared/wording.ts";
import { expectedFailure } from "../../engine/base/files/system-error.ts";
import {
  assertSignatureHolds,
  openFromSource,
  type Package,
} from "../../engine/formats/package.ts";
import { formatById } from "../../engine/formats/table.ts";
import { validateSource } from "../../engine/formats/validate-source.ts";
import { openPath } from "../../engine/sources/open.ts";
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

function validReport({ extension, snapshot }: Package, verbose: boolean | undefined): Report {
  const { id, kind, format, name, version, manifestDigest, signature, warnings } = extension;
  const { digest } = snapshot;
  const runtime = extension.program?.type;
  const files = verbose ? [...snapshot.files.keys()] : undefined;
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
    ["Files", count(snapshot.files.size, "file")],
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
      [styled("green", "Valid: "), `${id} (${formatById(format).label})`],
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
  const { strict, verbose, sourceId } = options;
  const path = packagePath(given, options);
  let opened: Package | undefined;
  try {
    const source = await openPath(path);
    const verdict = await validateSource(source, sourceId);
    if (verdict !== undefined) {
      return sourceReport(verdict);
    }
    opened = await openFromSource(source, "", { strict, sourceId, inPlace: true });
    assertSignatureHolds(opened);
    return validReport(opened, verbose);
  } catch (error) {
    const signature = opened?.extension.signature;
    return failed(expectedFailure(error), { valid: false, executed: false, signature });
  }
}
