import { Refusal } from "../../../shared/failure.ts";

/** A token goes into a header, so anything but one word of ASCII is refused, without quoting it. */
export function checkedToken(given: string): string {
  const token = given.trim();
  if (!/^[!-~]+$/.test(token)) {
    const message = "The GitHub token is empty, or holds spaces or unusual characters.";
    throw new Refusal("usage", message, "Copy it again, with nothing around it.");
  }
  return token;
}
