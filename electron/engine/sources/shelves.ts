/** Ids with their folders below the installation's root, in the order in which they are listed. */
export type Shelf = ReadonlyMap<string, string>;

function within(parent: string, ids: string[]): [string, string][] {
  return ids.map((id) => [id, `${parent}/${id}`]);
}

/** Built in, and also there to be copied or imported. */
const STAND_ALONE = within("examples/skills", [
  "regression-test-design",
  "api-contract-check",
  "project-explanation",
  "meeting-minutes",
  "work-report",
  "spreadsheet-reconciliation",
]);

export const BUILT_IN: Shelf = new Map([
  ...within("builtin", [
    "root-cause-analysis",
    "safe-refactoring",
    "dependency-upgrade",
    "database-migration",
    "performance-investigation",
    "commit-and-pull-request",
    "incident-review",
    "extension-vetting",
  ]),
  ...STAND_ALONE,
]);

export const LISTED: Shelf = new Map([
  ...within("examples/skills", ["code-review", "interface-review"]),
  ...within("examples/plugins", [
    "delivery-helper",
    "development-productivity",
    "office-productivity",
    "data-reconciliation",
    "release-review",
  ]),
]);

/** The stand-alone skills are listed once, as built in, but can be imported too. */
export const IMPORTABLE: Shelf = new Map([...LISTED, ...STAND_ALONE]);
