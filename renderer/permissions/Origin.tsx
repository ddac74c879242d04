import type { ReactNode } from "react";
import type { Rule } from "../../shared/permissions.ts";
import { PackageText } from "../ui/PackageText.tsx";

const ORIGINS: Record<Rule["origin"], string> = {
  default: "Default",
  flag: "Command line",
  user: "Yours",
  project: "Project",
  managed: "Your organization",
};

/** A file's own folder tells it from the others, and the whole path would crowd every row. */
export function placeOf(path: string, line: number | undefined): string {
  const file = path.split(/[\\/]/).slice(-2).join("/");
  return line === undefined ? file : `${file}:${line}`;
}

export function Origin({ of }: { of: Pick<Rule, "origin" | "file" | "line"> }): ReactNode {
  const { origin, file, line } = of;
  const place = file === undefined ? "" : ` · ${placeOf(file, line)}`;
  return (
    <span className="faint" title={file}>
      <PackageText text={ORIGINS[origin] + place} />
    </span>
  );
}
