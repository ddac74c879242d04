import type { Origin } from "./review.ts";

function placeOf(origin: Origin): string {
  switch (origin.type) {
    case "path":
      return origin.path;
    case "zip":
      return origin.folder === "" ? origin.path : `${origin.folder} in ${origin.path}`;
    case "bundled":
      return "Bundled with Plugseal";
    case "github": {
      const path = origin.path === "" ? "" : `/${origin.path}`;
      const ref = origin.ref === undefined || origin.ref === origin.commit ? "" : `#${origin.ref}`;
      return `${origin.repository}${path}${ref} at ${origin.commit}`;
    }
  }
}

export function describeOrigin(origin: Origin): string {
  const entry = origin.type === "bundled" ? undefined : origin.entry;
  return entry === undefined ? placeOf(origin) : `${placeOf(origin)}, marketplace entry ${entry}`;
}

/** What a reviewer should know about an origin before trusting its name. */
export function originWarnings(origin: Origin): string[] {
  const warnings: string[] = [];
  if (origin.type === "github" && origin.unconfirmed) {
    warnings.push("This commit is not on the repository's default branch, and may be a fork's.");
  }
  if (origin.type === "github" && origin.archived) {
    warnings.push("The repository is archived, so it gets no more fixes.");
  }
  return warnings;
}
