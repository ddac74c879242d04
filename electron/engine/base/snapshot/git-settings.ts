import { type Snapshot, snapshotOfHashed } from "./snapshot.ts";

// A package's own git settings outrank the project's. Once it is committed, they would convert its
// files or keep them out. So a workspace holds them under a name that git does not read.

const SUFFIX = ".plugseal";
const SETTINGS = /(?:^|\/)\.git(?:attributes|ignore)$/i;
const IGNORE_FILE = /\.gitignore$/i;
const PRIVATE_FILE =
  /(?:^|\/)(?:\.env(?!\.(?:example|sample|template)$)(?:\.[^/]+)?|\.npmrc|id_(?:rsa|ecdsa|ed25519)|\.?(?:credentials|secrets?|tokens?)(?:\.(?:json|ya?ml|toml|txt))?|[^/]+\.(?:env|pem|key|p12))$/i;

export function looksPrivate(path: string): boolean {
  return PRIVATE_FILE.test(path);
}

export function isGitSettings(path: string): boolean {
  return SETTINGS.test(path);
}

/** The path that a file has in a snapshot, under whichever name it was found. */
export function packagedPath(path: string): string {
  const bare = path.endsWith(SUFFIX) ? path.slice(0, -SUFFIX.length) : "";
  return isGitSettings(bare) ? bare : path;
}

/**
 * The paths that a workspace holds under another name, with that name. An ignore file stays in
 * force where it may be all that keeps a secret out of a commit.
 */
export function inertNames({ files }: Snapshot): Map<string, string> {
  const paths = [...files.keys()];
  const mayHoldSecret = paths.some(looksPrivate);
  const renamed = paths.filter(
    (path) => isGitSettings(path) && !(mayHoldSecret && IGNORE_FILE.test(path)),
  );
  return new Map(renamed.map((path) => [path, `${path}${SUFFIX}`]));
}

/** Only for writing. Read again, it is the snapshot that was given. */
export function withInertGitSettings(snapshot: Snapshot): Snapshot {
  const names = inertNames(snapshot);
  const files = [...snapshot.files.values()].map((file) => {
    return { ...file, path: names.get(file.path) ?? file.path };
  });
  return names.size === 0 ? snapshot : snapshotOfHashed(files, []);
}
