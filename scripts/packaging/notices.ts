import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { TaskFailure } from "../task-failure.ts";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
}

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)\b/i;
const HEADING = "Plugseal contains code and fonts from these packages, under their own licences.";
const RULE = "-".repeat(80);

function manifestOf(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

function dependenciesOf(folder: string): string[] {
  const { paths } = createRequire(join(folder, "package.json")).resolve;
  return Object.keys(manifestOf(folder).dependencies ?? {}).flatMap((name) => {
    // With a slash, a name such as "buffer" is not taken for Node's own module.
    const candidates = paths(`${name}/`)?.map((parent) => join(parent, name));
    return candidates?.find(existsSync) ?? [];
  });
}

/** Some packages are published with their dependencies inlined, so those count as well. */
function packagesOf(sources: string[]): string[] {
  const direct = sources.flatMap((source) => source.match(PACKAGE_FOLDER) ?? []);
  const folders = new Set(direct.map((folder) => resolve(folder)));
  for (const folder of folders) {
    for (const dependency of dependenciesOf(folder)) {
      folders.add(dependency);
    }
  }
  return [...folders];
}

function licenceOf(folder: string): string {
  const files = readdirSync(folder).filter((name) => LICENCE_FILE.test(name));
  if (files.length > 0) {
    return files.map((name) => readFileSync(join(folder, name), "utf8").trim()).join("\n\n");
  }
  const { name, license } = manifestOf(folder);
  if (license === undefined) {
    throw new TaskFailure(`${name} states no licence, so it cannot be shipped. Replace it.`);
  }
  return `Published under the licence ${license}, with no text of its own.`;
}

/** The licence of each package that these files come from. A text that several share stands once. */
export function thirdPartyNotices(sources: string[]): string {
  const packagesByLicence = new Map<string, Set<string>>();
  for (const folder of packagesOf(sources)) {
    const { name, version } = manifestOf(folder);
    const licence = licenceOf(folder);
    const packages = packagesByLicence.get(licence) ?? new Set();
    packagesByLicence.set(licence, packages.add(`${name} ${version}`));
  }
  const sections = [...packagesByLicence].map(([licence, packages]) =>
    [RULE, ...[...packages].sort(), "", licence].join("\n"),
  );
  return `${[HEADING, ...sections.sort()].join("\n\n")}\n`;
}
