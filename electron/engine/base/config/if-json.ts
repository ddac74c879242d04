/** Undefined for text that is not JSON, where the caller has no use for the reason. */
export function ifJson(text: string = ""): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
