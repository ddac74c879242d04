import { dirname } from "node:path";
import { isInside } from "../files/inside.ts";
import type { Guarded, NamePatterns } from "./view.ts";

interface NameClauses {
  clauses: string[];
  parameters: string[];
}

/** The end of a Seatbelt profile, which closes configuration whether or not it is there yet. */
export function nameClauses({ roots, own, places }: Guarded, patterns: NamePatterns): NameClauses {
  const indexes = new Map<string, number>();

  function parameter(path: string): string {
    indexes.set(path, indexes.get(path) ?? indexes.size);
    return `(param "N${indexes.get(path)}")`;
  }

  function below(root: string, pattern: string): string {
    return `(regex (string-append "^" (regex-quote ${parameter(root)}) "(/.*)?${pattern}"))`;
  }

  /** An inner root or own folder has rules of its own, and the way to a root can be made. */
  function deny(operations: string, folder: string, ...filters: string[]): string {
    const inner = [...roots, ...own].filter((path) => path !== folder && isInside(folder, path));
    const spared = inner.flatMap((path) => [
      `(subpath ${parameter(path)})`,
      `(require-all (vnode-type DIRECTORY) (literal ${parameter(dirname(path))}))`,
    ]);
    const all = [...filters, ...spared.map((filter) => `(require-not ${filter})`)];
    return `(deny ${operations} (require-all ${all.join(" ")}))`;
  }

  function anyBelow(root: string, some: string[]): string {
    return `(require-any ${some.map((pattern) => below(root, pattern)).join(" ")})`;
  }

  const clauses = [
    ...roots.flatMap((root) => {
      const counts = `(require-not ${below(root, patterns.exempt)})`;
      const holders = anyBelow(root, patterns.holders);
      return [
        deny("file-write* file-link", root, anyBelow(root, patterns.closed), counts),
        deny("file-write-create", root, holders, "(vnode-type SYMLINK)", counts),
        deny("file-write-unlink", root, holders, counts),
      ];
    }),
    ...places.map((place) => deny("file-write* file-link", place, `(subpath ${parameter(place)})`)),
  ];
  const parameters = [...indexes].flatMap(([path, index]) => ["-D", `N${index}=${path}`]);
  return { clauses, parameters };
}
