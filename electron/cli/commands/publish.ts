import { byteSize } from "../../../shared/wording.ts";
import { packArchive } from "../../engine/api/authoring/pack.ts";
import { section } from "../output/layout.ts";
import { styled } from "../output/terminal.ts";
import { type PathOptions, packagePath } from "../package-path.ts";
import type { Report } from "../report.ts";

interface PublishOptions extends PathOptions {
  output?: string;
}

export async function publish(path: string | undefined, options: PublishOptions): Promise<Report> {
  const packed = await packArchive(packagePath(path, options), options.output);
  const leftOut = packed.leftOut.map((each) => each.path);
  return {
    json: { dryRun: true, ...packed },
    lines: () => [
      [styled("green", "Wrote"), ` ${packed.archive} (${byteSize(packed.bytes)})`],
      `Digest: ${packed.digest}`,
      ...section("In the archive", packed.files),
      ...section("Left out", leftOut),
      "",
      "Nothing was uploaded. Share the archive together with its digest.",
    ],
  };
}
