import { type TInteger, type TOptional, type TString, Type } from "@sinclair/typebox";

export const CLOSED = { additionalProperties: false };

/** Text for the operating system, which cannot take a NUL. */
export function systemText(description: string, maxLength: number): TString {
  return Type.String({ description, minLength: 1, maxLength, pattern: "^[^\\x00]*$" });
}

export function pathField(what: string): TString {
  return systemText(`${what}, relative to the workspace or absolute inside it.`, 4096);
}

export function patternField(description: string): TString {
  return Type.String({ description, minLength: 1, maxLength: 1000 });
}

export function countField(description: string): TOptional<TInteger> {
  return Type.Optional(Type.Integer({ description, minimum: 1 }));
}
