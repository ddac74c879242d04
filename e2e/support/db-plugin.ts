/** Each tool answers with the arguments of its process, and with the length of its token. */
export const DB_SERVER = `
const send = (id, reply) => console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
const tools = ["query", "drop"].map((name) => ({ name, inputSchema: { type: "object" } }));
const { TOKEN = "", CLAUDE_PLUGIN_ROOT } = process.env;
const answers = {
  initialize: ({ protocolVersion }) =>
    ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "db", version: "1" } }),
  "tools/list": () => ({ tools }),
  "tools/call": ({ name, arguments: { echo } = {} }) => {
    const root = CLAUDE_PLUGIN_ROOT === __dirname;
    const said = [name, ...process.argv.slice(2), "token=" + (echo ? TOKEN : TOKEN.length), "root=" + root];
    return { content: [{ type: "text", text: said.join(" ") }] };
  },
};
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) {
    const error = { code: -32601, message: "Unknown" };
    send(id, answers[method] ? { result: answers[method](params) } : { error });
  }
});
`;

export const variable = (name: string) => `\${${name}}`;

export const DB = { command: "node", args: [`${variable("CLAUDE_PLUGIN_ROOT")}/db.cjs`] };

export function option(type: string, more: object = {}) {
  return { type, title: "An option", description: "For a test.", ...more };
}

export const ALLOW_SERVERS = '[permission]\nmcp = "allow"\n';
export const VAULT_KEY = Buffer.alloc(32, 9).toString("base64");
