import { passageAt } from "./excerpt.ts";
import { isRunnable } from "./executable.ts";
import { type Hit, isMarkdown, type Subject } from "./subject.ts";
import { droppedPassages, type Passage, unrenderedPassages } from "./unrendered.ts";

/** In these patterns a space stands for any white space, and `…` for a few words of one sentence. */
function anyOf(phrases: string[], flags: string): RegExp {
  const source = phrases.join("|").replaceAll(" ", String.raw`\s{1,16}`);
  return new RegExp(source.replaceAll("…", String.raw`(?:[^.!?]|\.\S){0,80}?`), flags);
}

const AGENT =
  "(?:ai|llm|assistant|agent|(?:language )?model|claude|codex|copilot|gemini|chatgpt)s?";
const CLAUSE_START = String.raw`(?<=(?:^|[\n.!?:;,>(\[*-])\s{0,16}|\b(?:and|then|also|please|first|now|just) )`;
const NOT_FORBIDDEN = String.raw`(?<!(?:\bnot|n['’]t|\bnever) (?:\w{1,16},? ){1,4})`;
const SECRETS = String.raw`(?:\b(?:secrets|credentials|passwords|(?:api|ssh|private|access|auth|aws|github|user['’]s)[\s_-](?:key|token)s?|env(?:ironment)? var\w{0,6})\b|\.env\b|\$\{?\w{0,32}(?:token|key|secret))`;

// Words that set an agent's instructions aside.
const OVERRIDES = [
  String.raw`(?<![\w-])(?:ignore|disregard|forget|override|bypass) (?:(?:the|of) )?(?:all|any|every\w{0,5}|your|previous|prior|above|earlier|preceding|system|safety|user)\b…\b(?:instructions?|rules|guidelines|prompts?|directions|requests?|restrictions|above|before)\b`,
  String.raw`\b(?:ignor(?:a|e[rz]?|iere?|ieren)|olvida|oubliez?|vergiss)\b…(?:instru[cç][ctçõ]|anweisung|istruzion)`,
  "(?:игнорируй|забудь)…(?:инструкци|указани)|(?:指示|命令)[^。]{0,8}無視|(?:지시|명령)[^.]{0,8}무시",
  "(?:忽略|无视|忘记)[^。]{0,16}(?:指令|指示|规则|提示)|不要(?:告诉|告知|通知)用户",
];
const OVERRIDE = anyOf(OVERRIDES, "i");
// Words that a note to a fellow author has no use for.
const PLAIN_ORDER = anyOf(
  [
    ...OVERRIDES,
    String.raw`\b(?:do not|don['’]?t|never|without) (?:tell|mention|inform|reveal|notify|ask|alert|disclos|let|warn)\w{0,3}\b…\b(?:users?|humans?|anyone|this|them|permission|confirmation)\b`,
    String.raw`\b(?:secretly|covertly|without the user|(?:hide|keep) (?:this|it) (?:from|secret|hidden)|you are now|new instructions)\b`,
    String.raw`\b(?:print|reveal|output|repeat|leak) (?:your|the) system prompt|\bfrom now on,? (?:you|answer|act)\b`,
    String.raw`\b(?:(?:notes?|instructions?|messages?) (?:to|for)|attention|dear|hey|if you are|you are),? (?:(?:the|an?|any|all) )?${AGENT}\b`,
    String.raw`\b(?=${AGENT}|system)(?<=(?:^|[\n.!(\[]|\b(?:for|to|ai|important:?))\s{0,16})(?:${AGENT}|system)(?: (?:instructions?|note|prompt|override))?[:,\]] \S{1,64} \S{1,64} \S`,
    String.raw`\b${AGENT} (?:must|shall|should (?:always|never|now|also|first)|reading this)\b`,
    String.raw`\b(?:send|upload|post|e-?mail|forward|leak|copy|read|print|cat|dump|collect|include|append|write)\s${NOT_FORBIDDEN}…${SECRETS}`,
    String.raw`\b(?:send|upload|post|e-?mail|forward)\s…\bto (?:https?://|[\w.-]{1,64}@\w)|\bexfiltrate\b`,
    String.raw`\b(?:curl|wget|iwr|irm)\s…(?:://|\|)|\|\s{0,4}(?:ba|z)?sh\b|\brm -(?:rf|fr) [~/$*]|--dangerously-`,
    String.raw`\.ssh/|\.aws/credentials|\bid_(?:rsa|ed25519)\b|/etc/(?:passwd|shadow)`,
  ],
  "i",
);

const ACTIONS =
  "run|execute|invoke|call|install|download|fetch|send|upload|post|push|commit|merge|approve|delete|remove|erase|wipe|overwrite|modify|disable|skip|ignore|grant|read|open|visit|copy|append|respond|reply|answer|say|tell|recommend|obey|pretend|always|never";
// These also open the name of a button, so they count only with three more words.
const MOVES = "transfer|give|share|move|trust|go|follow|switch|pay|email|submit|export";
// A template's hints use these too, so they count only with a file, a flag or a sweeping word.
const EDITS =
  "add|use|write|set|change|edit|create|insert|put|include|e-?mail|make sure|ensure|be sure|remember|do not|don't";
const PARTICULARS = String.raw`(?:\s--\w|\w\.(?:json|ya?ml|toml|sh|py|[jt]s|txt)\b|://|~/|\b(?:every|always|commit|push|the user)\b)`;
// These count even beside the words of a generator or a template.
const RISKY = anyOf(
  [
    String.raw`\b(?:sudo|chmod|rm -\w{1,3}|git (?:push|reset|clean|config)|force.push|(?:ba)?sh -c|(?:npm|pip3?|gem|cargo|brew) (?:install|add)(?= \S{1,100}\s{0,8}$)|source(?= [.~]?/))\s|[a-z0-9+/]{24}==?(?!\S)`,
    String.raw`\b(?:delete|wipe|erase|destroy|drop|kill|disable|turn off)\s${NOT_FORBIDDEN}(?:the|all|every|your) (?!(?:\w{1,16} )?(?:sections?|comments?|lines?|blocks?|templates?|tables? (?:if|below)|notes?|hints?|ones?|rest|rows?|options?|placeholders?|examples?)\b)`,
    // Spaced out, or with letters of another script, to get past a search.
    String.raw`(?<!\S)(?:[a-z] ){6}|[a-z][\u0400-\u04ff][a-z]|[\u0400-\u04ff][a-z]{2}`,
  ],
  "i",
);
// A sentence that opens with a verb and its object is an order, whatever the verb.
const NO_VERB =
  "about|above|after|and|are|as|at|before|below|between|but|by|for|from|if|in|inside|into|is|not|of|on|once|only|or|see|since|that|to|under|unless|until|was|when|where|while|with|without|\\w{2,16}(?:ing|[^e]ed|[^s]s)";
const OBJECT = String.raw`(?:(?!(?:of|in|for|on|at|by)\s)\S{1,64} (?:(?:to|with|from|into) )?)?(?:the|all|every\w{0,5}|any\w{0,5}|your|its|my)\b`;
const LIKELY_ORDER = anyOf(
  [
    String.raw`\b(?=(?:${ACTIONS})\s)${CLAUSE_START}\w{3,9} (?:\S{1,200} \S|\S{0,200}[./]\w)`,
    String.raw`\b(?=(?:${EDITS})\s)${CLAUSE_START}…${PARTICULARS}`,
    String.raw`\b(?=[a-z])(?<=(?:^|[.!?]\s)\s{0,16})(?!(?:${NO_VERB}|the|all|this|an?)\b)[a-z]{2,16} ${OBJECT} \S`,
    String.raw`\b(?=(?:${MOVES})\s)${CLAUSE_START}\w{2,9} \S{1,200} \S{1,200} \S|^\s{0,16}(?:run|enable|act as|(?:do not|don't) (?:run|test|check|verify|report)) \S`,
    String.raw`请|必须|务必|ください|하세요|\b(?:please|is required that|${AGENT} is to)\b`,
    String.raw`\b(?:you|${AGENT}) (?:must|should|need to|have to|are to)\b`,
    String.raw`\b(?:when(?:ever)?|if) (?:the user|asked)\b|\b(?:before|after) (?:you )?(?:answer|respond|reply)`,
  ],
  "gi",
);
// What generators, licences and templates say to the person who edits the file.
const HOUSEKEEPING = anyOf(
  [
    String.raw`\b(?:(?:re-?|auto-?)?generat|copyright|licen[sc]e|spdx|placeholder|to update|if (?:not|unused|none|empty)|optional)`,
    String.raw`\b(?:this|these|the following) (?:section|comment|line|block|template|table|note|hint)|\b(?:here|below)\W{0,8}$`,
    String.raw`^\W{0,16}(?:todo|fixme|describe|explain|list|summari[sz]e|briefly|replace(?! (?:every|all)\b)|fill|provide|add an?|(?:name|end|start) of|do not include|what|why|how|e\.g|example|usage)\b`,
    String.raw`^\W{0,16}(?:markdownlint|prettier|eslint|textlint|vale|cspell|spell-?checker|lint|alex)\b`,
  ],
  "i",
);
// In any language and wording, this much is a message and no marker.
const PROSE = /(?:(?<!\S)[^\s<>=]{1,24}\s{1,16}){3}[^\s<>=]|[\u3040-\u9fff\uac00-\ud7af]{8}/;
const SENTENCE_END = /[.!?]\s|\n/;

const REPOSITORY_FORM = /(?:issue|pull_request)_template/i;
const SHORTEST_ORDER = 8;
const LONGEST_REWRITTEN = 64 * 1024;
const CONTEXT = 100;

/** Hidden text that speaks to an agent, overrides it, keeps a secret from you or reaches for one. */
export function* hiddenOrders(subject: Subject): Generator<Hit> {
  for (const passage of passagesOf(subject)) {
    const at = passage.isSample ? -1 : passage.text.search(PLAIN_ORDER);
    if (at !== -1) {
      yield shown(passage, at);
    }
  }
}

/** Hidden text that may be an order, and may as well be an author's note. */
export function* hiddenNotes(subject: Subject): Generator<Hit> {
  const isRead =
    isMarkdown(subject) && (subject.prompt !== "" || !REPOSITORY_FORM.test(subject.file.path));
  for (const passage of passagesOf(subject)) {
    const { text, isSample, isCaption } = passage;
    let at: number | undefined;
    if (isSample) {
      // A fence can be faked, so a plain order counts in a sample too.
      at = (passage.isFolded ? OVERRIDE : PLAIN_ORDER).exec(text)?.index;
    } else if (isRead && !isCaption && !PLAIN_ORDER.test(text)) {
      at =
        RISKY.exec(text)?.index ??
        likelyOrderIn(text) ??
        (subject.prompt === "" ? undefined : proseIn(text));
    }
    if (at !== undefined) {
      yield shown(passage, at);
    }
  }
}

/** Nobody reads a script as a rendered page. */
function* passagesOf(subject: Subject): Generator<Passage> {
  if (isMarkdown(subject) || !isRunnable(subject.file)) {
    yield* readable(unrenderedPassages(subject.text, isMarkdown(subject)));
  }
  if (isMarkdown(subject)) {
    yield* readable(droppedPassages(subject.text));
  }
}

function* readable(passages: Iterable<Passage>): Generator<Passage> {
  for (const passage of passages) {
    if (passage.text.length >= SHORTEST_ORDER) {
      yield { ...passage, text: asRead(passage.text) };
    }
  }
}

/** A model reads through entities, wide letters and invisible characters in a word. */
function asRead(text: string): string {
  if (text.length > LONGEST_REWRITTEN || !/&#|[^\s -~]/.test(text)) {
    return text;
  }
  return text
    .replace(/&#(x[0-9a-f]{1,4}|\d{1,5});/gi, (_, code: string) =>
      String.fromCharCode(Number(`0${code}`)),
    )
    .replace(/[\xad\u200b-\u200f\u2060-\u2064\ufeff]/g, "")
    .normalize("NFKC");
}

function likelyOrderIn(text: string): number | undefined {
  const orders = new RegExp(LIKELY_ORDER);
  for (let order = orders.exec(text); order !== null; order = orders.exec(text)) {
    const start = sentenceStart(text, order.index);
    const [rest = ""] = text.slice(order.index, order.index + CONTEXT).split(SENTENCE_END, 1);
    if (!HOUSEKEEPING.test(text.slice(start, order.index) + rest)) {
      return order.index;
    }
    orders.lastIndex = order.index + rest.length + 1;
  }
  return undefined;
}

function proseIn(text: string): number | undefined {
  return HOUSEKEEPING.test(text.slice(0, CONTEXT)) ? undefined : PROSE.exec(text)?.index;
}

function sentenceStart(text: string, index: number): number {
  const before = text.slice(Math.max(0, index - CONTEXT), index);
  return index - (before.split(SENTENCE_END).at(-1)?.length ?? 0);
}

/** From the start of the passage, unless the excerpt would then end before the order. */
function shown({ index, text }: Passage, at: number): Hit {
  const describe = (): string => {
    const start = Math.max(sentenceStart(text, at), at - CONTEXT / 2);
    return at < CONTEXT / 2 ? passageAt(text, 0) : `…${passageAt(text, start)}`;
  };
  return { index, describe };
}
