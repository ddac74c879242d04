import { defaultKeyPath, generateKey } from "../../base/keys/signing-key.ts";
import { signFolder } from "../../formats/sign-folder.ts";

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
