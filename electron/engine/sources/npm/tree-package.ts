import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import type { TreePackage } from "../../../../shared/packages.ts";
import type { SourceTree } from "../../base/snapshot/tree.ts";
import type { Placed } from "./lay-out.ts";
import { readJson } from "./needs.ts";
import type { NpmPackage, Registry } from "./registry.ts";

const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall"];
const SHA_512 = /^sha512-[A-Za-z0-9+/]{86}==$/;

/** Reads an `os` or `cpu` field, in which `!win32` rules one out. */
function admits(field: unknown, ours: string): boolean {
  const listed = [field ?? []].flat().map(String);
  const allowed = listed.filter((each) => !each.startsWith("!"));
  const isAllowed = allowed.length === 0 || allowed.includes(ours) || allowed.includes("any");
  return isAllowed && !listed.includes(`!${ours}`);
}

function installScripts(tree: SourceTree, { scripts, gypfile }: JsonObject): string[] {
  const declared = isObject(scripts) ? { ...scripts } : {};
  const hasBinding = [...tree.entries("")].some(({ name }) => name === "binding.gyp");
  if (hasBinding && gypfile !== false && !declared.preinstall) {
    declared.install ||= "node-gyp rebuild";
  }
  return INSTALL_SCRIPTS.filter((name) => typeof declared[name] === "string").map(
    (name) => `${name}: ${declared[name]}`,
  );
}

/** Downloads a package and says what it is. For another system's, the registry's word is enough. */
export async function fetchPlaced(
  { integrity: locked, ...placed }: Placed,
  registry: Registry,
): Promise<{ described: TreePackage; tree?: SourceTree }> {
  const { name, version } = placed;
  const { os, cpu, dist } = await registry.release(name, version);
  const known = { ...placed, publishedAt: await registry.publishedAt(name, version) };
  const expected = locked ?? (dist.integrity || undefined);
  const fetch = (): Promise<NpmPackage> => registry.fetch(name, version, expected);
  if (!admits(os, process.platform) || !admits(cpu, process.arch)) {
    const { integrity: given = "" } = dist;
    const integrity = SHA_512.test(given) && given === expected ? given : (await fetch()).integrity;
    return { described: { ...known, integrity, otherPlatform: true } };
  }
  const { integrity, tree } = await fetch();
  const scripts = installScripts(tree, await readJson(tree, "package.json"));
  const skipped = scripts.length > 0 && { skippedScripts: scripts };
  return { described: { ...known, integrity, ...skipped }, tree };
}
