import { Refusal } from "../../../../shared/failure.ts";

/** Room for a private key, and half of what Windows allows an environment variable. */
export const MAX_VALUE_BYTES = 16 * 1024;

export function valueTooLong(): Refusal {
  return new Refusal(
    "limit-exceeded",
    `The value is longer than ${MAX_VALUE_BYTES / 1024} KiB.`,
    "Check that you gave the credential alone.",
  );
}

/** No message here quotes the value. */
export function assertValue(value: string): void {
  if (Buffer.byteLength(value) > MAX_VALUE_BYTES) {
    throw valueTooLong();
  }
  if (value.trim() === "") {
    const hint = "Give a value. To delete the saved one, clear the field.";
    throw new Refusal("invalid-input", "The value is empty.", hint);
  }
  if (/[\0\p{Surrogate}]/u.test(value)) {
    throw new Refusal(
      "invalid-input",
      "The value holds a NUL or a broken character, which no environment variable can carry.",
      "Copy it again, as plain text.",
    );
  }
}
