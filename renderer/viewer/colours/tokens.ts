import type { Span } from "../../../shared/package-search.ts";

export type Colour = "keyword" | "string" | "literal" | "name" | "comment";

/** A part of a line. It holds no text, so that what is drawn can only be the line itself. */
export interface Token extends Span {
  colour: Colour;
}

export interface Piece {
  start: number;
  text: string;
  colour?: Colour;
}

/** All of the text from `start` to `end`, cut wherever a token begins or ends. */
export function piecesOf(text: string, tokens: Token[], { start, end }: Span): Piece[] {
  const pieces: Piece[] = [];
  let position = start;
  function reach(limit: number, colour?: Colour): void {
    const next = Math.min(limit, end, text.length);
    if (next > position) {
      pieces.push({ start: position, text: text.slice(position, next), colour });
      position = next;
    }
  }
  for (const token of tokens) {
    reach(token.start);
    reach(token.end, token.colour);
  }
  reach(end);
  return pieces;
}
