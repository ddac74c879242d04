import { Refusal, refuseProblems } from "../../../../shared/failure.ts";
import { byteSize, count } from "../../../../shared/wording.ts";
import type { Profile } from "./profile.ts";
import type { TreeEntry } from "./tree.ts";

function exceeded(profile: Profile, cause: string, hint: string): Refusal {
  return new Refusal("limit-exceeded", `${cause}, the limit of the ${profile.name} profile.`, hint);
}

const TRIM = "Choose the extension's own folder, or take out what it does not need.";

export function tooManyEntries(profile: Profile): Refusal {
  const limit = count(profile.entries, "entry", "entries");
  return exceeded(profile, `The package has more than ${limit} (files and folders)`, TRIM);
}

export function tooManyFiles(profile: Profile): Refusal {
  return exceeded(profile, `The package has more than ${count(profile.files, "file")}`, TRIM);
}

export function tooLarge(profile: Profile, path: string): Refusal {
  const limit = byteSize(profile.totalBytes);
  return exceeded(profile, `With ${path}, the package's total size is more than ${limit}`, TRIM);
}

export function fileTooLarge(profile: Profile, path: string, limit: number): Refusal {
  return exceeded(profile, `The file ${path} is larger than ${byteSize(limit)}`, TRIM);
}

export function tooDeep(profile: Profile, path: string): Refusal {
  const cause = `The folder depth of ${path} is more than ${count(profile.depth, "level")}`;
  return exceeded(profile, cause, "Move its files nearer to the package's root.");
}

export function manifestTooLarge(profile: Profile, path: string): Refusal {
  const cause = `The manifest ${path} is larger than ${byteSize(profile.manifestBytes)}`;
  return exceeded(profile, cause, "Shorten it, or move long text into other files.");
}

export function checkManifestEntry(manifest: TreeEntry, profile: Profile): void {
  if (manifest.type !== "file") {
    const what = manifest.type === "link" ? "a symbolic link" : "not a regular file";
    throw refuseProblems("unsafe-path", [
      { file: manifest.path, message: `It is ${what}.`, fix: "Replace it with a regular file." },
    ]);
  }
  if (manifest.size > profile.manifestBytes) {
    throw manifestTooLarge(profile, manifest.path);
  }
}
