import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser";
import { type Problem, refuseProblems } from "../../../shared/failure.ts";
import type { Hint } from "../../../shared/hint.ts";
import { type JsonPath, problemAt } from "../base/config/problem.ts";
import { strayText } from "../base/config/stray-text.ts";

export interface JsonDocument {
  value: unknown;
  /** The line of a field or, if it is absent, of the nearest thing around it. */
  lineOf(path: JsonPath): number;
}

interface Place {
  line: number;
  children: Map<string | number, Place>;
}

const MAX_DEPTH = 64;
const MAX_PROBLEMS = 50;
const LONE_SURROGATE = /\p{Surrogate}/u;

const SYNTAX_FIXES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'Put names and text in straight double quotes (").',
  PropertyNameExpected: "Start each field with its name in double quotes.",
  ValueExpected: "Add the missing value.",
  ColonExpected: "Put a colon after the field's name.",
  CommaExpected: 'Add the comma that is missing before this point, or escape a quote as \\".',
  CloseBraceExpected: "Add the missing }.",
  CloseBracketExpected: "Add the missing ].",
  EndOfFileExpected: "Remove what follows the first value.",
  UnexpectedEndOfString: "Close the text on the same line, and write a line break as \\n.",
  InvalidEscapeCharacter: "Write a backslash as \\\\.",
  InvalidUnicode: "Follow \\u with four hexadecimal digits, or write a backslash as \\\\.",
  InvalidCharacter: "Escape the control character, such as \\t for a tab.",
};

/** Text that says something, on one line. */
export function textField(value: unknown): string | undefined {
  return typeof value === "string" ? value.replace(/\s+/g, " ").trim() || undefined : undefined;
}

function nearestPlace(root: Place, path: JsonPath): Place {
  let place = root;
  for (const step of path) {
    const child = place.children.get(step);
    if (child === undefined) {
      break;
    }
    place = child;
  }
  return place;
}

/** Walks the text once, noting where each value is and whatever two parsers could read apart. */
function survey(file: string, text: string): Place {
  const root: Place = { line: 1, children: new Map() };
  const problems: Problem[] = [];
  let openCommaLine: number | undefined;

  function report(path: JsonPath, lineIndex: number, message: string, fix: Hint): void {
    problems.push(problemAt(file, path, { line: lineIndex + 1, message, fix }));
    if (problems.length >= MAX_PROBLEMS) {
      stop();
    }
  }

  function stop(): never {
    throw refuseProblems("invalid-package", problems);
  }

  function record(path: JsonPath, lineIndex: number): void {
    const place = { line: lineIndex + 1, children: new Map() };
    nearestPlace(root, path.slice(0, -1)).children.set(path.at(-1) ?? "", place);
  }

  function beginValue(path: JsonPath, lineIndex: number): void {
    openCommaLine = undefined;
    if (typeof path.at(-1) === "number") {
      record(path, lineIndex);
    }
  }

  function checkText(value: string, path: JsonPath, lineIndex: number): void {
    if (LONE_SURROGATE.test(value)) {
      const message = "The text holds half of a surrogate pair, which is not a character.";
      report(path, lineIndex, message, "Complete or remove the \\uD800–\\uDFFF escape.");
    }
  }

  const open: JSONVisitor["onObjectBegin"] = (_offset, _length, line, _column, pathOf) => {
    const path = pathOf();
    if (path.length >= MAX_DEPTH) {
      report([], line, `Values are nested more than ${MAX_DEPTH} levels deep.`, "Flatten them.");
      stop();
    }
    beginValue(path, line);
  };

  function close(): void {
    if (openCommaLine !== undefined) {
      report([], openCommaLine, "JSON allows no comma after the last item.", "Remove the comma.");
    }
    openCommaLine = undefined;
  }

  const visitor: JSONVisitor = {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: close,
    onArrayEnd: close,
    onSeparator(character, _offset, _length, line): void {
      openCommaLine = character === "," ? line : undefined;
    },
    onObjectProperty(key, _offset, _length, line, _column, pathOf): void {
      const parent = pathOf();
      const earlier = nearestPlace(root, parent).children.get(key);
      if (earlier !== undefined) {
        const message = `This key appears twice; it is also on line ${earlier.line}.`;
        report([...parent, key], line, message, "Keep one of the two.");
      }
      checkText(key, parent, line);
      record([...parent, key], line);
    },
    onLiteralValue(value: unknown, _offset, _length, line, _column, pathOf): void {
      const path = pathOf();
      beginValue(path, line);
      if (typeof value === "string") {
        checkText(value, path, line);
      } else if (typeof value === "number" && !Number.isFinite(value)) {
        report(path, line, "The number is too large.", "Use a smaller one, or write it as text.");
      }
    },
    onComment(_offset, _length, line): void {
      report([], line, "JSON allows no comments.", "Remove the comment.");
    },
    onError(code, offset, _length, line, column): void {
      const fix = SYNTAX_FIXES[printParseErrorCode(code)] ?? "Correct the syntax.";
      const message = `This is not valid JSON, at column ${column + 1}.`;
      const wording = strayText(text.slice(offset)) ?? { message, fix };
      report([], line, wording.message, wording.fix);
      // Whatever follows a syntax error is guesswork.
      stop();
    },
  };

  visit(text, visitor, { allowTrailingComma: true });
  return problems.length > 0 ? stop() : root;
}

/** Reads strict JSON, or throws a `Refusal` that gives lines and never repeats a value. */
export function parseJson(file: string, text: string): JsonDocument {
  const json = text.replace(/^\ufeff/, "");
  if (json.trim() === "") {
    throw refuseProblems("invalid-package", [
      { file, message: "The file is empty.", fix: "Write its JSON content, or restore it." },
    ]);
  }
  const root = survey(file, json);
  return {
    // JSON.parse makes `__proto__` an ordinary key.
    value: JSON.parse(json),
    lineOf: (path: JsonPath): number => nearestPlace(root, path).line,
  };
}
