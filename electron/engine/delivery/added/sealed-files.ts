import { join } from "node:path";
import { refKey } from "../../../../shared/workspace.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { OwnedCopy } from "../../state/deliveries-schema.ts";
import { readLedger } from "../../state/ledger.ts";
import { filesIn, findAt } from "../found.ts";

const MAIN_FILE = "SKILL.md";
const SKILL_FOLDER = /^(.*\/|)skill\.md$/is;

/** With any litter that they came with. */
function storedFiles(home: string, digest: string): string[] | undefined {
  const store = join(home, "store");
  try {
    const name = namesIn(store).find((each) => each.startsWith(digest));
    return name === undefined ? undefined : filesIn(join(store, name), true);
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

/** For each skill among a package's files, the names that its delivery has. */
function skillListings(files: string[]): string[][] {
  return files.flatMap((main) => {
    const folder = SKILL_FOLDER.exec(main)?.[1];
    if (folder === undefined) {
      return [];
    }
    const inside = files.filter((path) => path.startsWith(folder));
    return [inside.map((path) => (path === main ? MAIN_FILE : path.slice(folder.length))).sort()];
  });
}

/**
 * A record of version 1 lists no files. A skill that was delivered as it is has them in the store.
 * Any other was made from a folder of its extension, or from text alone, and its digest tells which.
 */
export function sealedFiles(workspace: Workspace, copy: OwnedCopy): string[] | undefined {
  const { path, kind, digest, extension } = copy;
  const whole = digest === undefined ? undefined : storedFiles(workspace.home, digest);
  if (whole !== undefined) {
    return whole;
  }
  const record = [...readLedger(workspace).records.values()].find(
    (each) => refKey(each) === extension,
  );
  const listings = [record?.approval, record?.previous?.approval].flatMap((approval) =>
    skillListings((approval && storedFiles(workspace.home, approval.digest)) ?? []),
  );
  return [...listings, [MAIN_FILE]].find(
    (files) => findAt(path, { kind, files })?.digest === digest,
  );
}
