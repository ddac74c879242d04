import { Refusal } from "../../../shared/failure.ts";

/** The address in an environment variable, without a trailing slash. `usual` is what it replaces. */
export function baseUrl(variable: string, usual: string): string | undefined {
  const value = process.env[variable];
  if (!value) {
    return undefined;
  }
  if (!/^https?:\/\//i.test(value) || !URL.canParse(value)) {
    throw new Refusal(
      "invalid-source",
      `${variable} is not an http or https URL.`,
      `Correct it, or unset it to use ${usual}.`,
    );
  }
  const { origin, pathname } = new URL(value);
  return origin + pathname.replace(/\/$/, "");
}
