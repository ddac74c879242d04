import { createPrivateKey, generateKeyPairSync, type KeyObject } from "node:crypto";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { blank, suggest } from "../../../../shared/hint.ts";
import { plugsealHome } from "../home.ts";
import { KIB } from "../snapshot/profile.ts";
import { fingerprintOf, publicKeyOf, toBase64 } from "./ed25519.ts";

export interface KeyInfo {
  /** The real path of the private key's file. */
  path: string;
  /** Base64 of the raw 32 bytes, as a signature carries it. */
  publicKey: string;
  fingerprint: string;
}

export interface SigningKey extends KeyInfo {
  seed: Uint8Array;
}

const MAX_KEY_BYTES = 16 * KIB;
const MANIFEST_NAME = /^(plugin\.json|skill\.md)$/i;

export function defaultKeyPath(): string {
  return join(plugsealHome(), "signing-key.pem");
}

function seedOf(key: KeyObject): Uint8Array {
  return Buffer.from(key.export({ format: "jwk" }).d ?? "", "base64url");
}

function describeKey(path: string, seed: Uint8Array): KeyInfo {
  const publicKey = publicKeyOf(seed);
  return { path, publicKey: toBase64(publicKey), fingerprint: fingerprintOf(publicKey) };
}

/** The real path that a folder has, or will have once it is created. */
function futureRealPath(folder: string): string {
  if (existsSync(folder) || dirname(folder) === folder) {
    return realpathSync.native(folder);
  }
  return join(futureRealPath(dirname(folder)), basename(folder));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // A folder that is absent or cannot be listed is not a package that this user can publish.
    return [];
  }
}

function enclosingManifest(path: string): string | undefined {
  const folder = dirname(path);
  if (folder === path) {
    return undefined;
  }
  const name = namesIn(folder).find((entry) => MANIFEST_NAME.test(entry));
  return name === undefined ? enclosingManifest(folder) : join(folder, name);
}

/** Writes a new private key as PKCS#8 PEM that only its owner can read. */
export function generateKey(path: string): KeyInfo {
  const target = join(futureRealPath(dirname(resolve(path))), basename(resolve(path)));
  const manifest = enclosingManifest(target);
  if (manifest !== undefined) {
    throw new Refusal(
      "key-in-package",
      `${path} is inside the package of ${manifest}, so the private key would be published.`,
      suggest("Choose a file outside the package, or name none.", "keygen"),
    );
  }
  if (lstatSync(target, { throwIfNoEntry: false }) !== undefined) {
    throw new Refusal(
      "name-taken",
      `${path} already exists, and a key is never overwritten.`,
      suggest("Sign with the existing key, or name a new file.", "keygen", blank("file")),
    );
  }
  // Node 20 can deadlock while it exports a freshly generated key object, so none is made.
  const { privateKey: pem } = generateKeyPairSync("ed25519", {
    privateKeyEncoding: { type: "pkcs8", format: "pem" },
    publicKeyEncoding: { type: "spki", format: "pem" },
  });
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  writeFileSync(target, pem, { mode: 0o600, flag: "wx", flush: true });
  return describeKey(target, seedOf(createPrivateKey(pem)));
}

function parsePrivateKey(pem: Buffer): KeyObject | undefined {
  try {
    return createPrivateKey(pem);
  } catch {
    return undefined;
  }
}

export function loadKey(path: string): SigningKey {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) {
    throw new Refusal(
      "not-found",
      `There is no signing key at ${path}.`,
      suggest("Name yours with --key <file>, or create one.", "keygen"),
    );
  }
  const couldBeKey = stats.isFile() && stats.size <= MAX_KEY_BYTES;
  const key = couldBeKey ? parsePrivateKey(readFileSync(path)) : undefined;
  if (key?.asymmetricKeyType !== "ed25519") {
    throw new Refusal(
      "invalid-key",
      `${path} is not an Ed25519 private key in unencrypted PKCS#8 PEM form.`,
      suggest("Create one.", "keygen", blank("file")),
    );
  }
  const seed = seedOf(key);
  return { ...describeKey(realpathSync.native(path), seed), seed };
}
