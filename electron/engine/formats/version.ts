import { Refusal } from "../../../shared/failure.ts";
import type { Origin } from "../../../shared/review.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Package } from "./package.ts";

function bare(version: string): string {
  return version.replace(/^v(?=\d)/, "");
}

function hasVersion({ extension }: Package, wanted: string): boolean {
  return extension.version !== undefined && bare(extension.version) === bare(wanted);
}

/** The `--ref` that leads to an origin. */
export function refOf(origin: Origin): string | undefined {
  if (origin.type === "npm") {
    return origin.wanted;
  }
  return origin.type === "github" || origin.type === "git" ? origin.ref : undefined;
}

/** Where else a version may be, unless the source was asked for something in particular. */
function refsOfVersion(origin: Origin | undefined, version: string): string[] {
  if (origin?.type === "npm") {
    return origin.wanted === "latest" ? [version] : [];
  }
  const isRepository = origin?.type === "github" || origin?.type === "git";
  const mayChoose = isRepository && origin.ref === undefined;
  return mayChoose ? [`refs/tags/v${version}`, `refs/tags/${version}`] : [];
}

function ignoreNotFound(error: unknown): undefined {
  if (error instanceof Refusal && error.code === "not-found") {
    return undefined;
  }
  throw error;
}

/**
 * The package, provided that it has this version. A repository's default branch that has another
 * gives way to the version's tag. `readAt` reads the same source at a ref.
 */
export async function selectVersion(
  offered: Package,
  wanted: string,
  readAt: (ref: string) => Promise<Package>,
): Promise<Package> {
  if (hasVersion(offered, wanted)) {
    return offered;
  }
  const { extension, origin } = offered;
  for (const ref of refsOfVersion(origin, bare(wanted))) {
    const tagged = await readAt(ref).catch(ignoreNotFound);
    if (tagged !== undefined && hasVersion(tagged, wanted)) {
      return tagged;
    }
  }
  const found = extension.version === undefined ? "no version" : `version ${extension.version}`;
  throw new Refusal(
    "not-found",
    `The source holds ${extension.id} with ${found}, and not ${wanted}.`,
    "Give a source or a --ref that holds that version, or leave --version out.",
  ).about({ extension: refKey(extension) });
}
