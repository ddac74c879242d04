import { describe, expect, it } from "vitest";
import { fromBase64, publicKeyOf, sign, toBase64, verify } from "./ed25519.ts";

const hex = (text) => new Uint8Array(Buffer.from(text, "hex"));

// RFC 8032, section 7.1, tests 1 to 3: secret key, public key, message, signature.
const VECTORS = [
  [
    "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
    "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
    "",
    "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e065224901555fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
  ],
  [
    "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
    "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
    "72",
    "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00",
  ],
  [
    "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
    "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
    "af82",
    "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a",
  ],
].map((vector) => vector.map(hex));

describe("Ed25519", () => {
  it.each(VECTORS)("passes RFC 8032 vector %$", (seed, publicKey, message, signature) => {
    expect(publicKeyOf(seed)).toEqual(publicKey);
    expect(sign(message, seed)).toEqual(signature);
    expect(verify(signature, message, publicKey)).toBe(true);
  });

  it("fails when any byte of the signature, message or key changes", () => {
    const [, publicKey, message, signature] = VECTORS[2];
    const parts = [signature, message, publicKey];
    for (const [which, part] of parts.entries()) {
      for (const [index, byte] of part.entries()) {
        expect(verify(...parts.with(which, part.with(index, byte ^ 1)))).toBe(false);
      }
    }
  });

  it("refuses a signature whose scalar is not reduced", () => {
    const [, publicKey, message, signature] = VECTORS[0];
    const order = 2n ** 252n + 27742317777372353535851937790883648493n;
    const scalar = BigInt(`0x${Buffer.from(signature.slice(32)).reverse().toString("hex")}`);
    const raised = hex((scalar + order).toString(16).padStart(64, "0")).reverse();
    expect(verify(Buffer.concat([signature.slice(0, 32), raised]), message, publicKey)).toBe(false);
  });

  it.each([
    `01${"00".repeat(31)}`,
    "00".repeat(32),
    `ec${"ff".repeat(30)}7f`,
    `ee${"ff".repeat(30)}7f`,
    "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
  ])("refuses the small-order key %s, for which one signature fits every message", (key) => {
    expect(verify(hex(`01${"00".repeat(63)}`), hex("72"), hex(key))).toBe(false);
  });

  it("reads one spelling of base64", () => {
    const text = toBase64(Buffer.alloc(32, 0xff));
    expect(fromBase64(text, 32)).toEqual(Buffer.alloc(32, 0xff));
    expect(fromBase64(text, 64)).toBeUndefined();
    for (const other of [
      text.slice(0, -1),
      `${text}\n`,
      text.replace("/", "_"),
      text.replace("8=", "9="),
    ]) {
      expect(fromBase64(other, 32)).toBeUndefined();
    }
  });
});
