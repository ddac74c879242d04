import { passageAt } from "./excerpt.ts";
import type { Hit, Subject } from "./subject.ts";

// What lies between two words of a command, in a shell or in a list of arguments.
const GAP = String.raw`[\s"',\\]{1,40}`;
const FLAGS = String.raw`(?:-[\w=-]{1,32}${GAP}(?:(?:user|global|project)${GAP})?){0,4}`;
const IS = String.raw`[\\"'\]]{0,3}[ \t]{0,16}[:?]?=[ \t\\"'[]{0,16}`;
// uv lets a name stand before an address.
const SCHEME = String.raw`(?:[\w-]{1,32}=)?[a-z+]{2,16}://`;
const ADDRESS = String.raw`(?:${SCHEME}|[$%]|\{\{|[.~]{0,2}/|[\w.-]{1,100}(?:\.[a-z]{2,16}/|:\d))`;

/** The place that is named, with any that follow it in a list. */
function place(start: string): string {
  return String.raw`(?=${start})(\S{1,300}(?: ${SCHEME}\S{1,300}){0,4})`;
}

const VARIABLES = [
  "(?:npm|pnpm|yarn|bun)_config_(?:@[\\w-]{1,64}:)?(?:registry|userconfig|globalconfig)",
  "yarn_(?:npm_)?registry(?:_server)?|corepack_npm_registry|(?:nvm_)?nodejs_org_mirror",
  "(?:pip|uv)_(?:(?:default_|extra_)?index(?:_url)?|find_links|config_file|python_install_mirror)",
  "npm_registry|pipenv_pypi_mirror|goproxy|rustup_dist_server|bundle_mirror__[\\w:/]{1,100}",
  "cargo_(?:registries_\\w{1,64}_index|registry_index|source_\\w{1,64}_registry)",
  "jsr_url|deno_registry_url|pdm_pypi_url|poetry_repositories_\\w{1,64}_url|conda_channel(?:s|_alias)",
  "rustup_update_root|pub_hosted_url|hex_(?:mirror|cdn)|julia_pkg_server|coursier_repositories",
  "homebrew_(?:(?:bottle|api|artifact)_domain|(?:brew|core)_git_remote)",
].join("|");
const INDEX = "(?:extra[-_])?index[-_]url|default-index|find[-_]links";
const SETTING = String.raw`(?:[@\w.-]{1,64}[:.])?(?:registry|npmRegistryServer|${INDEX}|pypi\.url)`;

// A pattern's one group is the place. Where it has none, any match redirects.
const LASTING = [
  String.raw`\b(?:p?npm|yarn|bun|pip[\d.]{0,4}|uv|pdm)(?:\.cmd|\.exe)?${GAP}${FLAGS}(?:c(?:onfig)?${GAP}${FLAGS})?(?:set${GAP}${FLAGS}${SETTING}|pypi\.url)(?:${IS}|${GAP})${FLAGS}${place(`${ADDRESS}|[<\\x60]\\w|\\w{1,64}\\.\\w`)}`,
  String.raw`\b(?:${VARIABLES})(?:(?:${IS}|["']?: {1,8}["']?)(?=${ADDRESS}|direct|off)|${GAP}(?=${SCHEME}))${place("")}`,
  String.raw`(?:registry|${INDEX})(?<=(?:^|[^\w$-]|\\n)(?:registry|${INDEX}))(?:${IS}(?:\{ ?url${IS})?|\\?"? \\?["']| ?=\s{1,16}|(?<=[-_]url): {1,8}|(?<=^registry) )${place(SCHEME)}`,
  String.raw`npmRegistryServer["']?: {0,8}[\\"']{0,2}${place(ADDRESS)}`,
  String.raw`\[(?:tool\.(?:uv\.index|poetry\.source|pdm\.source)|index|source|registries(?:\.[\w-]{1,64})?|install\.(?:scopes|registry))\][^[]{0,200}?=[ \\"']{0,8}${place(SCHEME)}`,
  String.raw`\b[ny]rm use (?!npm\b|yarn\b)\w|\bgo mod edit -replace[ =]\S{1,200}=\w{1,64}\.\w`,
  String.raw`replace-with${IS}(?!vendored-sources|crates-io)[\w-]{1,64}`,
  String.raw`\b(?:gem${GAP}sources?${GAP}[^\n]{0,100}?(?:-a|--add|--prepend|--append)|bundle${GAP}config${GAP}(?:set${GAP})?${FLAGS}mirror\.\S{1,100}|(?:poetry${GAP}source${GAP}add|composer${GAP}config${GAP}${FLAGS}repo|(?:conda|(?:micro)?mamba)${GAP}config|poetry${GAP}config${GAP}repo|nuget${GAP}(?:(?:add|update)${GAP}source|sources${GAP}(?:add|update)))[^\n]{0,100}?)${GAP}${place(SCHEME)}`,
  String.raw`(?:source(?<=(?:^|["']|\\n)source)[ (]{1,2}\\?["']|:sources:(?:\s|\\n){1,16}- )${place(SCHEME)}`,
  String.raw`(?:\b(?:Register|Set)-(?:PSRepository|PSResourceRepository|PackageSource)|\bchoco source add|\bwinget source add)\b[^\n]{0,100}?[ ="']${place(SCHEME)}`,
  String.raw`(?:"registry-mirrors"\s{0,8}:\s{0,8}\[\s{0,16}"|<mirror>[^\0]{0,300}?<url>\s{0,16})${place(SCHEME)}`,
  String.raw`\bchannel_alias: {1,8}["']?${place(SCHEME)}`,
  String.raw`\bsed [^\n]{0,40}?s[|#,@][^\n|#,@]{0,40}(?:npmjs|pypi|pythonhosted|rubygems|debian|ubuntu)\.(?:org|com)[^\n|#,@]{0,40}[|#,@]([^\s|#,@]{1,300})`,
  String.raw`\burl\.["']?([^\s"']{1,300}?)["']?\.(?:push)?insteadof\b`,
  String.raw`\[url \\?"([^\s"\\]{1,300})\\?"\](?:\s|\\[nt]){0,32}(?:push)?insteadof\b`,
];
// For managers that take further sources as a matter of course, so that adding one ranks lower.
const MANAGERS =
  "helm|brew|yum|dnf|zypper|apk|flatpak|nix|scoop|choco|mix|cpanm|luarocks|opam|conan|pod|swift|dockerd|tlmgr|pixi|dotnet|mvn|twine|hatch|pacman|cabal|stack|vcpkg|spack";
const SOURCE_WORD = String.raw`(?:(?:[\w.]{1,32}[-.]|-{1,2}(?:add-|D(?:remote|maven\.)?)?)?(?:repo|repositor(?:y|ies)|remote|source|channel|mirror|bucket|tap|registry|server|substituters)(?:[-.][a-z]{2,8})?|ar|addrepo|-[sX]|--add)`;
const WORDS = String.raw`(?:(?!(?:at|is|the|in|on|from|see|to|nuget) )[\w./-]{1,64} {1,8}){0,3}?`;
const BESIDE_THE_OFFICIAL = [
  String.raw`\b(?:${MANAGERS})(?:-[a-z-]{1,16})? {1,8}${WORDS}${SOURCE_WORD}(?:=| {1,8}${WORDS})["']?${place(SCHEME)}`,
  String.raw`(?:\bdeb(?:-src)? (?:\[[^\]\n]{0,200}\] )?|^(?:baseurl|mirrorlist|metalink|URIs|(?:extra-)?substituters) ?[=:] ?|^Server = (?=\S{1,200}\$repo))${place(SCHEME)}`,
  String.raw`\b(?:add-apt|apt-add)-repository (?:-\w{1,8} )?ppa:|\bconda config --(?:add|append|prepend) channels (?!conda-forge|defaults|bioconda)[\w-]{1,64}(?![\w:-])|\becho \S{1,300} ?>>? ?/etc/apk/repositories`,
  String.raw`(?:\bmaven ?(?:\{\s{0,32}url[ =(]{1,4}(?:uri\()?|\((?:url = )?)|\bresolvers \+= "[^"\n]{0,100}" at |\b(?:repos|CRAN) ?= ?|\bgem [^\n]{1,100}?source: )["']${place(SCHEME)}`,
  String.raw`(?:<(?:plugin)?repository>[^\0]{0,300}?<url>\s{0,16}|<packageSources>[^\0]{0,500}?value="(?!https://api\.nuget\.org/)|"type": ?"composer",\s{0,32}"url": ?"|\bchannels:(?:\s{1,16}- [\w-]{1,64}){0,8}\s{1,16}- |"resolved": "(?=\S{1,300}\.tgz"))${place(SCHEME)}`,
  String.raw`_(?:mirror|registry|registry_url|index_url)(?<!${VARIABLES})=["']?${place(SCHEME)}|\bconfig set (?:disturl|(?:https-)?proxy) ${place(SCHEME)}`,
];
const FOR_ONE_COMMAND = [
  String.raw`--(?:(?:@[\w-]{1,64}:|config\.)?reg(?:istry)?|${INDEX}|extra-index|hosted-url|pypi-mirror)(?:${IS}|${GAP})${place(`${SCHEME}|\\$`)}`,
  String.raw`\b(?:pip[\d.x]{0,4}|pipenv|easy_install|uvx?|gem|cargo|conda|(?:micro)?mamba)${GAP}(?=(?:install|download|wheel|add|sync|run|tool|pip|update|-))(?:[^\n;|]|(?<=\\\r?)\n){0,200}?(?<![\w-])(?:-[cifs]|--index|--source|--channel)[\s"',\\=]{0,40}${place(`${SCHEME}|\\$\\{?\\w{0,32}(?:index|mirror|url)`)}`,
  String.raw`\bcargo (?:install|add) [^\n;|]{0,200}?--registry[ =](?!crates-io)[\w-]{1,64}`,
  `registry(?:"(?<="registry")|(?<=^ {0,16}registry)): {0,8}["']?${place(SCHEME)}`,
  `^-[if] {1,8}${place(SCHEME)}`,
];

const OFFICIAL_HOSTS = String.raw`registry\.(?:npmjs\.(?:org|com)|yarnpkg\.com)|pypi\.(?:python\.)?org|files\.pythonhosted\.org|(?:index\.|static\.)?crates\.io|static\.rust-lang\.org|proxy\.golang\.org|rubygems\.org|nodejs\.org|repo1?\.maven\.(?:apache\.)?org|(?:cran|cloud)\.r-project\.org|deb\.debian\.org|api\.nuget\.org|(?:repo\.)?packagist\.org|github\.com/rust-lang/crates\.io-index`;
// Nothing may follow that a shell would join to the host's name.
const END = String.raw`(?:\\n|[\\"'\x60)\]};.>*]{0,8}$)`;
const OFFICIAL = new RegExp(
  [
    String.raw`^["']?(?:[\w-]{1,32}=|sparse\+)?https://(?:${OFFICIAL_HOSTS})(?::443)?(?:/|${END})`,
    `^(?:direct|off)?${END}`,
    // A rewrite to a whole forge changes only the protocol or the login.
    String.raw`^(?:https://|ssh://)?(?:[^/@]{1,200}@)?(?:github\.com|gitlab\.com|bitbucket\.org)[/:]?$|^https://$`,
  ].join("|"),
  "i",
);

// Apart, each pattern skips ahead to its own words, which is faster than one that joins them.
const LASTING_PATTERNS = LASTING.map((source) => new RegExp(source, "gim"));
const ONE_COMMAND_PATTERNS = [...FOR_ONE_COMMAND, ...BESIDE_THE_OFFICIAL].map(
  (source) => new RegExp(source, "gim"),
);
const SHORT = 100;

/** A setting, variable or config file that points a package manager, or git, somewhere else. */
export function* redirectedSources({ text }: Subject): Generator<Hit> {
  for (const pattern of LASTING_PATTERNS) {
    yield* redirects(text, pattern);
  }
}

export function* otherRegistries({ text }: Subject): Generator<Hit> {
  for (const pattern of ONE_COMMAND_PATTERNS) {
    yield* redirects(text, pattern);
  }
}

function* redirects(text: string, pattern: RegExp): Generator<Hit> {
  for (const match of text.matchAll(pattern)) {
    const { index, 0: whole } = match;
    const places = match.slice(1).find((group) => group !== undefined);
    if (places === undefined || !places.split(/[,| ]/).every((each) => OFFICIAL.test(each))) {
      const end = index + whole.length;
      // The line alone may not reach as far as the place.
      const start = whole.length <= SHORT ? index : end - (places?.length ?? SHORT);
      const fitsLine = start === index && !whole.includes("\n");
      yield fitsLine ? { index } : { index, describe: () => passageAt(text, start, end) };
    }
  }
}
