const PREFIX = "base64:";

/** For a word of a hook's command line that no quoting would keep as it is. */
export function encodeWord(word: string): string {
  return PREFIX + Buffer.from(word).toString("base64url");
}

export function decodeWord(word: string): string {
  return word.startsWith(PREFIX)
    ? Buffer.from(word.slice(PREFIX.length), "base64url").toString()
    : word;
}
