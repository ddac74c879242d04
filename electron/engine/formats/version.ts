import { Refusal } from "../../../shared/failure.ts";
import { requestOf } from "../../../shared/origin.ts";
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
  return requestOf(origin)?.ref;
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
  const request = origin && requestOf(origin);
  for (const ref of request?.refsOfVersion(bare(wanted)) ?? []) {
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
