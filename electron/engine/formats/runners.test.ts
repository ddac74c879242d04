import { expect, test } from "vitest";
import { containerRunOf, openingsOf } from "./container-run.ts";
import { pythonToolOf } from "./uvx-request.ts";

function runOf(line: string, env = {}) {
  const [command, ...args] = line.split(" ");
  return containerRunOf({ transport: { type: "stdio", command, args, env }, credentials: [] });
}

test.each([
  ["docker run -i --rm -e A --name=b img -v /:/x", []],
  ["/usr/bin/podman container run -ie A --network none img", []],
  ["docker run --rm=true -itv/:/host img", ["-v /:/host"]],
  ["docker run -iv=a:/b --privileged --pid host img", ["-v a:/b", "--privileged", "--pid host"]],
  ["docker run -e --privileged --net=host img", ["--net host"]],
  [`docker run -e A=\${A} -l \${LIST} img`, [expect.stringContaining("LIST")]],
])("%s runs img, and opens %j", (line, openings) => {
  expect(runOf(line)).toMatchObject({ image: "img", index: line.split(" ").indexOf("img") - 1 });
  expect(openingsOf(runOf(line))).toEqual(openings);
});

test.each([
  ["docker -H tcp://a run img"],
  ["docker compose run img"],
  ["docker run"],
  ["podman run --rootfs / sh"],
  ["podman run --hooks-dir=. img"],
  [`docker run \${IMAGE}`],
  ["./docker run img"],
  ["/tmp/bin/docker run img"],
  [`\${CLAUDE_PLUGIN_ROOT}/docker run img`],
  ["docker run img", { PATH: "." }],
  ["docker run img", { DOCKER_CONFIG: "." }],
  ["podman run img", { CONTAINERS_CONF: "a" }],
])("%s is not taken for a container, with %j", (line, env?) => {
  expect(runOf(line, env)).toBeTypeOf("string");
});

test("uvx's arguments end with its program", () => {
  const args = "-q --from a[b,c] -w d>1,<2,e[f,g] --python=3.12 h --from i".split(" ");
  expect(pythonToolOf(args, 0)).toEqual({
    spec: "a[b,c]",
    index: 2,
    program: "h",
    also: ["d>1,<2", "e[f,g]"],
    python: "3.12",
    runnerArguments: 7,
  });
});

test.each(["--index x a", "-p ./python a", "--with-editable . a", `a@\${V}`, "--from a"])(
  "uvx %s cannot be sealed",
  (line) => expect(pythonToolOf(line.split(" "), 0)).toBeTypeOf("string"),
);
