import type { PackageChange, TreePackage } from "../../../shared/packages.ts";
import { compareText } from "../base/snapshot/snapshot.ts";

/** By name, each release's version by its tarball's hash. */
function releasesOf(packages: TreePackage[]): Map<string, Map<string, string>> {
  const releases = new Map<string, Map<string, string>>();
  for (const { name, version, integrity } of packages) {
    releases.set(name, (releases.get(name) ?? new Map()).set(integrity, version));
  }
  return releases;
}

/** A version that was published again with other bytes is a change too. */
export function packageChanges(before: TreePackage[], after: TreePackage[]): PackageChange[] {
  const [old, now] = [releasesOf(before), releasesOf(after)];
  return [...new Set([...old.keys(), ...now.keys()])].sort(compareText).flatMap((name) => {
    const from = old.get(name) ?? new Map<string, string>();
    const to = now.get(name) ?? new Map<string, string>();
    const isSame = from.size === to.size && [...from.keys()].every((each) => to.has(each));
    return isSame ? [] : [{ name, from: [...from.values()], to: [...to.values()] }];
  });
}
