import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import type { Address } from "./vault-file.ts";

const ALGORITHM = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** A value that is moved to another workspace, extension, server or field does not decrypt. */
function associatedData(root: string, { extension, server, field }: Address): Buffer {
  return Buffer.from(JSON.stringify([root, extension, server, field]));
}

export function encrypt(key: Buffer, root: string, address: Address, value: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(ALGORITHM, key, nonce, { authTagLength: TAG_BYTES });
  cipher.setAAD(associatedData(root, address));
  const ciphertext = Buffer.concat([cipher.update(value, "utf8"), cipher.final()]);
  return Buffer.concat([nonce, ciphertext, cipher.getAuthTag()]).toString("base64");
}

/** Undefined unless it is exactly what `encrypt` made for this key and place. */
export function decrypt(
  key: Buffer,
  root: string,
  address: Address,
  encrypted: string,
): string | undefined {
  const bytes = Buffer.from(encrypted, "base64");
  if (bytes.length < NONCE_BYTES + TAG_BYTES) {
    return undefined;
  }
  const nonce = bytes.subarray(0, NONCE_BYTES);
  const decipher = createDecipheriv(ALGORITHM, key, nonce, { authTagLength: TAG_BYTES });
  decipher.setAAD(associatedData(root, address));
  decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
  const plaintext = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
  try {
    return Buffer.concat([plaintext, decipher.final()]).toString("utf8");
  } catch {
    return undefined;
  }
}
