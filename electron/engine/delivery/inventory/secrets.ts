import { unescape as unescapeQuery } from "node:querystring";
import type { McpTransport } from "../../../../shared/extension.ts";
import { looksSecret } from "../../formats/environment.ts";
import { REFERENCE, reference } from "./references.ts";
import { secretSpans } from "./secret-spans.ts";
import { mapTexts, type Spot } from "./transport-texts.ts";

export interface Extraction {
  /** With a reference in the place of each secret. */
  transport: McpTransport;
  /** The secrets, by the name of their credential field. */
  values: Map<string, string>;
  /** Where they were. */
  spots: Spot[];
}

// Anything shorter, such as the password `postgres`, also occurs in other fields by chance.
const DISTINCTIVE_LENGTH = 12;
const IN_LOGIN = /:\/\/[^\s/?#:]*:$/;
/** What names an argument's value, and stays for the review: `--key=`, `NAME=` or `Header: `. */
const LABEL = /^(?:(--[\w-]+|[A-Z_]+)=(?=[^=])|([A-Z][A-Za-z-]+): )/;
const WEB_LOGIN = /^(https?:\/\/)([^/?#]*)@/i;

/** A plugin's address cannot hold a login, which HTTP sends as a header in any case. */
function withLoginAsHeader(transport: McpTransport): McpTransport {
  if (transport.type === "stdio") {
    return transport;
  }
  const login = WEB_LOGIN.exec(transport.url)?.[2];
  const hasOwn = Object.keys(transport.headers).some((name) => /^authorization$/i.test(name));
  if (login === undefined || login.includes("${") || hasOwn) {
    return transport;
  }
  const pair = unescapeQuery(login.includes(":") ? login : `${login}:`);
  const Authorization = `Basic ${Buffer.from(pair).toString("base64")}`;
  const url = transport.url.replace(WEB_LOGIN, "$1");
  return { ...transport, url, headers: { ...transport.headers, Authorization } };
}

/** A credential also arrives as a variable, so its name must be free in the environment too. */
function namesInUse(transport: McpTransport): Set<string> {
  const names = new Set<string>();
  mapTexts(transport, (text, { place, name }) => {
    for (const [, variable = ""] of text.matchAll(REFERENCE)) {
      names.add(variable);
    }
    if (place === "env") {
      names.add(name);
    }
    return text;
  });
  return names;
}

/** In a command line, only its name tells that a field is secret. */
function nameAt({ place, name }: Spot, text: string): string {
  if (place !== "command-line") {
    return place === "header" ? name : `${name}_SECRET`;
  }
  const label = IN_LOGIN.test(text)
    ? "PASSWORD"
    : name.replace(/^-+(?:\w$)?/, "").replaceAll("-", "_");
  return looksSecret(label) ? label : `${label}_SECRET`.replace(/^_/, "");
}

/** Takes the plain-text secrets out of a server's entry. */
export function extractSecrets(original: McpTransport): Extraction {
  const source = withLoginAsHeader(original);
  const taken = namesInUse(source);
  const values = new Map<string, string>();
  const spots = new Map<string, Spot>();

  function freeName(wanted: string): string {
    const base = wanted
      .toUpperCase()
      .replace(/\W/g, "_")
      .replace(/^(?=\d)/, "_")
      .slice(0, 100);
    let name = base;
    for (let number = values.size + 1; taken.has(name); number++) {
      name = `${base}_${number}`;
    }
    return name;
  }

  function keep(name: string, value: string, spot: Spot): string {
    taken.add(name);
    values.set(name, value);
    const wasLogin = source !== original && spot.field === "headers.Authorization";
    const field = wasLogin ? "url" : spot.field;
    spots.set(field, { ...spot, field });
    return reference(name);
  }

  function withoutFallbacks(text: string, spot: Spot): string {
    return text.replace(REFERENCE, (whole, variable: string, fallback: string = "") => {
      const names = [variable, spot.name];
      if (names.every((name) => secretSpans(fallback, { ...spot, name }).length === 0)) {
        return whole;
      }
      const name = variable.replaceAll("-", "_");
      const isFree = (values.get(name) ?? fallback) === fallback;
      return keep(isFree ? name : freeName(name), fallback, spot);
    });
  }

  function withoutSecrets(given: string, spot: Spot): string {
    const [label, flag, header] = (spot.place === "command-line" && LABEL.exec(given)) || [];
    // After `--password`, the same form is a part of the secret.
    if (label === undefined || (secretSpans("value", spot).length > 0 && !given.startsWith("-"))) {
      return withoutValues(given, spot);
    }
    const value = given.slice(label.length);
    const rest = withoutValues(value, { ...spot, name: flag ?? header ?? "" });
    const isMissed = rest === value && !value.includes("${");
    return isMissed ? withoutValues(given, spot) : label + rest;
  }

  function withoutValues(given: string, spot: Spot): string {
    const text = withoutFallbacks(given, spot);
    let result = "";
    let from = 0;
    for (const { start, end } of secretSpans(text, spot)) {
      const isVariable = spot.place === "env" && end - start === text.length;
      const keepsName = isVariable && /^\w{1,128}$/.test(spot.name) && !values.has(spot.name);
      const name = keepsName ? spot.name : freeName(nameAt(spot, text.slice(0, start)));
      result += text.slice(from, start) + keep(name, text.slice(start, end), spot);
      from = end;
    }
    return result + text.slice(from);
  }

  /** A secret that one field gave away may stand unmarked in another. */
  function withoutRepeats(text: string, spot: Spot): string {
    let result = text;
    for (const [name, value] of values) {
      if (value.length >= DISTINCTIVE_LENGTH && result.includes(value)) {
        result = result.split(value).join(keep(name, value, spot));
      }
    }
    return result;
  }

  const transport = mapTexts(mapTexts(source, withoutSecrets), withoutRepeats);
  return { transport, values, spots: [...spots.values()] };
}
