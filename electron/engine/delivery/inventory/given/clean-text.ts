const FENCED = /^[ \t]*(?:```|~~~).*\n([\s\S]*?)^[ \t]*(?:```|~~~)[ \t]*$/gm;
const FENCE = /^[ \t]*(?:```|~~~).*$/gm;
const MARKED_UP = /^(?:`+([^`]+)`+|<(https?:\S+)>)$/;

/** Where there are straight ones too, a curly quotation mark is a part of a value. */
function withPlainPunctuation(text: string): string {
  const quoted = text.includes('"') ? text : text.replace(/[“”„]/g, '"');
  const plain = /["']/.test(text) ? quoted : quoted.replace(/[‘’]/g, "'");
  return plain.replace(/(?<=^|\s)[–—](?=[a-z]{2}|\s+(?:npx|uvx|docker|node) )/g, "--");
}

/** Takes away what a README, a web page or a word processor puts around a server's entry. */
export function cleanText(pasted: string): string {
  // A web page indents with spaces that do not break.
  const text = pasted.replace(/\r\n?/g, "\n").replace(/[\u00a0\ufeff]/g, " ");
  const blocks = [...text.matchAll(FENCED)].map(([, block]) => block);
  const code = (blocks.length > 0 ? blocks.join("\n") : text).replace(FENCE, "");
  return withPlainPunctuation(MARKED_UP.exec(code.trim())?.slice(1).join("") ?? code);
}
