import { isDeepStrictEqual } from "node:util";
import type { Extension } from "../../../../shared/extension.ts";
import { isMarketplaceFile } from "../../formats/manifests.ts";
import type { Package } from "../../formats/package.ts";
import { changedFiles } from "../../review/changes.ts";

/** Less the line numbers, which move when an entry above grows. */
function withoutLines({ contributions, warnings, ...rest }: Extension): object {
  return {
    ...rest,
    contributions: contributions.map((each) => ({ ...each, declaredAt: undefined })),
    warnings: warnings.map((each) => ({ ...each, line: undefined })),
  };
}

/** Whether only a marketplace file differs, and only in what it says of other plugins. */
export function differsOnlyInOtherEntries(installed: Package, latest: Package): boolean {
  const changes = changedFiles(installed.snapshot, latest.snapshot);
  return (
    changes.every(({ path }) => isMarketplaceFile(path)) &&
    isDeepStrictEqual(withoutLines(installed.extension), withoutLines(latest.extension))
  );
}
