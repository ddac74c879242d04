import { existsSync } from "node:fs";
import { defaultKeyPath, generateKey, loadKey } from "../../base/keys/signing-key.ts";
import { signFolder } from "../../formats/sign-folder.ts";

/** Where the default key would be, while there is none. */
export function missingKeyPath(): string | undefined {
  return existsSync(defaultKeyPath()) ? undefined : defaultKeyPath();
}

export function ownFingerprint(): string {
  return loadKey(defaultKeyPath()).fingerprint;
}

export function createKey(
  file: string = defaultKeyPath(),
): Record<"path" | "publicKey" | "fingerprint", string> {
  const { path, publicKey, fingerprint } = generateKey(file);
  return { path, publicKey, fingerprint };
}

export function signPackage(
  folder: string,
  { key = defaultKeyPath(), publisher }: { key?: string; publisher?: string },
): ReturnType<typeof signFolder> {
  return signFolder(folder, key, publisher);
}
