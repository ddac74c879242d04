import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { refusal, scratchWorkspace } from "../../../testing/workspace.ts";
import { refusedAddress } from "./addresses.ts";
import { postEvent } from "./http.ts";

test("private and link-local addresses are refused, and loopback is not", () => {
  const refused = `0.0.0.0 10.1.2.3 100.64.0.0 100.127.255.255 169.254.0.1 172.16.0.0 172.31.255.255
    192.168.1.1 :: fc00::1 fdff::1 fe80::1 fe80::1%lo febf::1 ::ffff:10.1.2.3 ::ffff:a9fe:1`.split(
    /\s+/,
  );
  const allowed =
    `127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1 100.63.255.255 100.128.0.0 172.15.255.255
    172.32.0.0 192.0.2.1 2001:db8::1`.split(/\s+/);
  expect(refusedAddress(allowed)).toBeUndefined();
  expect(refused.map((address) => refusedAddress([...allowed, address]))).toEqual(refused);
});

test("an event is posted to loopback by name or number, and follows no redirect", async () => {
  const paths: unknown[] = [];
  const server = createServer(({ url }, reply) => {
    paths.push(url);
    reply.writeHead(url === "/moved" ? 307 : 200, { location: "/target" }).end("{}");
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { port } = server.address() as { port: number };
  const project = scratchWorkspace();
  const post = (host: string, path: string) =>
    postEvent({ type: "http", url: `http://${host}:${port}${path}` }, project, {
      input: "{}",
      env: {},
      limitMs: 10_000,
    });
  expect(await post("127.0.0.1", "/number")).toMatchObject({ code: 0, stdout: "{}" });
  expect(await post("localhost", "/name")).toMatchObject({ code: 0, stdout: "{}" });
  expect((await refusal(post("127.0.0.1", "/moved"))).message).toContain("No answer");
  expect(paths).toEqual(["/number", "/name", "/moved"]);
});
