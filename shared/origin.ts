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
    case "npm": {
      const folder = origin.path === "" ? "" : `${origin.path} in `;
      return `${folder}npm:${origin.name}@${origin.version} from ${origin.registry}`;
    }
    case "git": {
      const folder = origin.path === "" ? "" : `${origin.path} in `;
      const ref = origin.ref === undefined || origin.ref === origin.commit ? "" : `#${origin.ref}`;
      return `${folder}${origin.url}${ref} at ${origin.commit}`;
    }
  }
}

export function describeOrigin(origin: Origin): string {
  const entry = origin.type === "bundled" ? undefined : origin.entry;
  return entry === undefined ? placeOf(origin) : `${placeOf(origin)}, marketplace entry ${entry}`;
}

/** Whether it was asked for by its commit or exact version, so that there can be no update. */
export function isPinned(origin: Origin): boolean {
  if (origin.type === "npm") {
    return origin.wanted === origin.version;
  }
  const isRepository = origin.type === "github" || origin.type === "git";
  return isRepository && origin.ref?.toLowerCase() === origin.commit;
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
  if (origin.type === "git" && /^(?:http|git):/.test(origin.url)) {
    warnings.push("It came without encryption, so anyone on the way could have changed it.");
  }
  return warnings;
}
