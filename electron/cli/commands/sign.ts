import { count } from "../../../shared/wording.ts";
import { createKey, signPackage } from "../../engine/api/authoring/sign.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface SignOptions {
  key?: string;
  publisher?: string;
}

export async function keygen(file: string | undefined): Promise<Report> {
  const { path, publicKey, fingerprint } = createKey(file);
  return {
    json: { path, publicKey, fingerprint },
    lines: () => [
      [styled("green", "Created"), ` the private key ${path}. Back it up, and never share it.`],
      `Publish its fingerprint, for your users to compare: ${fingerprint}`,
    ],
  };
}

export async function sign(folder: string, options: SignOptions): Promise<Report> {
  const signed = await signPackage(folder, options);
  const covered = `its manifest and ${count(signed.files, "other file")}`;
  return {
    json: signed,
    lines: () => [
      [styled("green", "Signed"), ` ${signed.id}: ${covered}.`],
      `Key: ${signed.fingerprint}`,
    ],
  };
}
