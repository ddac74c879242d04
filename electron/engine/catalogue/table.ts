/** Ids with their folders below the installation's root, in the order in which they are listed. */
export type Shelf = ReadonlyMap<string, string>;

function within(parent: string, ids: string[]): [string, string][] {
  return ids.map((id) => [id, `${parent}/${id}`]);
}

/** Built in, and also there to be copied or imported. */
const STAND_ALONE = within("examples/skills", ["regression-test-design"]);

export const BUILT_IN: Shelf = new Map([
  ...STAND_ALONE,
  ...within("builtin", ["root-cause-analysis"]),
]);

export const LISTED: Shelf = new Map([...within("examples/plugins", ["release-review"])]);

/** The stand-alone skills are listed once, as built in, but can be imported too. */
export const IMPORTABLE: Shelf = new Map([...LISTED, ...STAND_ALONE]);
