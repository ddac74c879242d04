import { PROJECT_FOLDER, reference } from "../references.ts";
import { notAServer } from "./entry.ts";

/** Also one whose line break was lost on the way. */
const CONTINUATION = /(?:\\|[ \t][`^])[ \t]*\n| \\ +(?=-)/g;
const COMMENT = /(?<=^|\s)#.*/y;
// A shell would take `<your token>` for two redirections, and the backslashes out of `C:\Users`.
const PIECE =
  /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\([ "'$&;|()<>])|(<[\w ./-]{1,80}>)|((?:\$\(pwd\)|`pwd`|&(?=[\w-]+=)|[^\s'"\\|&;<>`])+|\\)/sy;
const EXPANSION =
  /\\(["$`\\])|(\$\(pwd\)|`pwd`|\$\{PWD\}|\$PWD\b)|\$(?:env:)?([A-Za-z_]\w*)|(\$\(|`)/g;

function needsShell(): Error {
  return notAServer(
    "That is more than one command, or needs a shell to run it.",
    "Give only the command that starts the server, and quote any value that has | & ; < or >.",
  );
}

/** A variable becomes a reference, and so a field: nothing is taken from this environment. */
function expanded(text: string): string {
  return text.replace(EXPANSION, (_, escaped?: string, here?: string, variable?: string) => {
    if (variable !== undefined) {
      return reference(variable);
    }
    if (escaped === undefined && here === undefined) {
      throw needsShell();
    }
    return escaped ?? PROJECT_FOLDER;
  });
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** The words of one command, as a README writes it for a shell. Nothing is run. */
export function shellWords(command: string): string[] {
  const text = command.replace(CONTINUATION, " ").replace(/^[$%>] +/m, "");
  const words: string[] = [];
  let isInWord = false;
  let hasEnded = false;
  for (let index = 0; index < text.length; ) {
    const gap = matchAt(COMMENT, text, index) ?? matchAt(/\s/y, text, index);
    const piece = gap ?? matchAt(PIECE, text, index);
    if (piece === null && /["']/.test(text.charAt(index))) {
      throw notAServer("A quotation mark is not closed.", "Copy the whole command.");
    }
    if (piece === null || (gap === null && hasEnded)) {
      throw needsShell();
    }
    index += piece[0].length;
    if (gap === null) {
      const [, single, double, escaped, blank, bare = ""] = piece;
      const unquoted = isInWord ? bare : bare.replace(/^~(?=\/|$)/, reference("HOME"));
      const value = single ?? escaped ?? blank ?? expanded(double ?? unquoted);
      words.push((isInWord ? words.pop() : "") + value);
    }
    hasEnded ||= piece[0] === "\n" && words.length > 0;
    isInWord = gap === null;
  }
  return words;
}
