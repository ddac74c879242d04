const PLAIN_WORD = /^[\w@%+=:,./-]+$/;

const ESCAPES: Record<string, string> = { "\n": "n", "\r": "r", "\t": "t", "'": "'", "\\": "\\" };

/** Quotes a word for display or pasting, on one line, so that bash would read it back unchanged. */
export function quoteWord(word: string): string {
  if (/[\n\r\t]/.test(word)) {
    return `$'${word.replace(/[\n\r\t'\\]/g, (character) => `\\${ESCAPES[character]}`)}'`;
  }
  return PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Shows where each argument starts and ends. Plugseal itself never runs this through a shell. */
export function commandLine(words: string[]): string {
  return words.map(quoteWord).join(" ");
}
