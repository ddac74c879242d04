const PLAIN_WORD = /^[\w@%+=:,./-]+$/;

/** Quotes a word for display or pasting, so that a POSIX shell would read it back unchanged. */
export function quoteWord(word: string): string {
  return PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Shows where each argument starts and ends. Plugseal itself never runs this through a shell. */
export function commandLine(words: string[]): string {
  return words.map(quoteWord).join(" ");
}
