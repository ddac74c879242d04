import { count } from "../../../shared/wording.ts";
import { defaultKeyPath, generateKey } from "../../engine/base/keys/signing-key.ts";
import { signFolder } from "../../engine/formats/sign-folder.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface SignOptions {
  key?: string;
  publisher?: string;
}

export async function keygen(file: string = defaultKeyPath()): Promise<Report> {
  const { path, publicKey, fingerprint } = generateKey(file);
  return {
    json: { path, publicKey, fingerprint },
    lines: () => [
      [styled("green", "Created"), ` the private key ${path}. Back it up, and never share it.`],
      `Publish its fingerprint, for your users to compare: ${fingerprint}`,
    ],
  };
}

export async function sign(folder: string, options: SignOptions): Promise<Report> {
  const signed = await signFolder(folder, options.key ?? defaultKeyPath(), options.publisher);
  const covered = `its manifest and ${count(signed.files, "other file")}`;
  return {
    json: signed,
    lines: () => [
      [styled("green", "Signed"), ` ${signed.id}: ${covered}.`],
      `Key: ${signed.fingerprint}`,
    ],
  };
}
