import { join } from "node:path";
import { namesIn } from "../../base/files/names-in.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { filesIn } from "../found.ts";

/**
 * A record of version 1 lists no files. A skill that was delivered as it is has them in the store,
 * with any litter that it came with.
 */
export function sealedFiles(home: string, digest: string): string[] | undefined {
  const store = join(home, "store");
  try {
    const name = namesIn(store).find((each) => each.startsWith(digest));
    return name === undefined ? undefined : filesIn(join(store, name), true);
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}
