import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";
import { isInside } from "../../../base/files/inside.ts";
import { findProgram } from "../../../base/process/find-program.ts";
import { type Owner, real } from "./owner.ts";

const KEYS = String.raw`^(user\.(name|email)|safe\.directory)$`;
const LIMIT_MS = 2000;

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** Who the user is to git, as a variable. Their configuration stays hidden, as it can hold tokens. */
export function gitIdentity({ project, data, access }: Owner): Record<string, string> {
  // This git is not confined, so it must not be one that the hook could have written.
  const path = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) =>
      [project, data, ...access.write].every(
        (open) => !isInside(open, folder) && !isInside(open, real(folder)),
      ),
    )
    .join(delimiter);
  const git = findProgram("git", { path });
  const options = { cwd: project, encoding: "utf8", timeout: LIMIT_MS } as const;
  const listed = git && spawnSync(git, ["config", "-z", "--get-regexp", KEYS], options).stdout;
  const settings = (listed ?? "").split("\0").filter((entry) => entry.includes("\n"));
  const words = settings.map((entry) => quoted(entry.replace("\n", "=")));
  return words.length === 0 ? {} : { GIT_CONFIG_PARAMETERS: words.join(" ") };
}
