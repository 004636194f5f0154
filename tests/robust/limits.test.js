// Each limit is refused, and extreme projects stay sane, in a program with little memory.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { decodePng, program, temporaryFolder } from "../support/program.js";

// The sanitizers reserve terabytes of addresses, so they cannot run under a cap.
const cap = process.env.SINEW_SANITIZE ? "" : "ulimit -v 1048576; ulimit -t 30;";

function run(t, files, args = ["run", "script.txt"], input = "") {
  const folder = temporaryFolder(t);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const shell = `${cap} "$0" "$@"; status=$?; times >times.txt; exit $status`;
  const result = spawnSync("bash", ["-c", shell, program, ...args], { cwd: folder, input, encoding: "utf8", maxBuffer: 1 << 28 });
  t.diagnostic(`processor time: ${readFileSync(join(folder, "times.txt"), "utf8").split("\n")[1]}`);
  assert.ok(result.status < 128, `killed with ${result.status}: ${result.stderr.slice(-2000)}`);
  return { ...result, folder };
}

const call = (tool, args) => `${tool} ${JSON.stringify(args)}\n`;
const comp = (name) => call("ae_create_comp", { name, width: 64, height: 64, open: true });
const precomp = (source) => call("ae_create_layer", { kind: "precomp", options: { source } });
const solid = comp("Main") + call("ae_create_layer", { kind: "solid", options: { name: "A", color: "#f00" } });
const drive = (expression) => call("ae_set_expression", { layer: "A", path: ["Rotation"], expression });
const draw = call("rig_render", { output: "%d.png", frames: "1-1", threads: 2 });
// One that fails at once would be rejected.
const driveLater = (code) => drive(`if (time > 0) { ${code} } else 0`);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const script = (text) => ({ "script.txt": text });
const importing = (name, content) => ({ [name]: content, ...script(call("ae_import_file", { path: name })) });
const opening = (items, then = "") => ({
  "a.sinew": JSON.stringify({ format: 1, activeComp: 1, items }),
  ...script(call("ae_open_project", { path: "a.sinew", discardUnsavedChanges: true }) + then),
});
const compItem = (id, layers) => ({ id, kind: "comp", name: `C${id}`, width: 64, height: 64, frameRate: 30, duration: 1, layers });

/** The header of a flat RGB Photoshop file, which promises pixels that it does not hold. */
function psd(width, height) {
  const file = Buffer.alloc(60);
  file.write("8BPS\0\x01\0\0\0\0\0\0\0\x03");
  file.writeUInt32BE(height, 14);
  file.writeUInt32BE(width, 18);
  file.write("\0\x08\0\x03", 22);
  return file;
}

/** A Photoshop file of empty layers, each a square of that side or else a group marker of that kind. */
function layeredPsd(layers) {
  const numbers = (bytes, ...values) => Buffer.from(values.map((v) => v.toString(16).padStart(2 * bytes, "0")).join(""), "hex");
  const sized = (...parts) => Buffer.concat([numbers(4, Buffer.concat(parts).length), ...parts]);
  const record = ({ side = 0, group }) => [
    numbers(4, 0, 0, side, side), numbers(2, 1, 0), numbers(4, 2), Buffer.from("8BIMnorm\xff\0\0\0", "latin1"),
    sized(numbers(4, 0, 0), Buffer.from("\x01L\0\0"), ...(group ? [Buffer.from("8BIMlsct"), numbers(4, 4, group)] : [])),
  ];
  const section = sized(numbers(2, layers.length), ...layers.flatMap(record), Buffer.alloc(2 * layers.length));
  return Buffer.concat([psd(1, 1).subarray(0, 34), sized(section), Buffer.alloc(5)]);
}

const GROUP_START = 3, GROUP_END = 1;
const nulls = (count, more = () => ({})) => [compItem(1, times(count, (i) => ({ id: i + 2, kind: "null", name: `N${i}`, ...more(i) })))];
const chain = (count) => nulls(count, (i) => (i ? { parent: i + 1 } : {}));
const doubling = solid + times(40, (i) => comp(`C${i + 1}`) + precomp(i ? `C${i}` : "Main").repeat(2)).join("");
const longText = "x".repeat(64 << 20);

const refusals = {
  "decoded artwork": () => [importing("a.psd", layeredPsd(times(2, () => ({ side: 30000 })))), /SINEW_MAX_ARTWORK_MB/],
  "nested groups": () => [importing("a.psd", layeredPsd([...times(129, () => ({ group: GROUP_START })), ...times(129, () => ({ group: GROUP_END }))])), /128/],
  "a request": () => [script(call("ae_create_comp", { name: longText })), /64 MB/],
  "a cue file": () => [{ "a.tsv": `${longText}x`, ...script(solid + call("rig_lipsync", { cues: "a.tsv" })) }, /64 MB/],
  "links in a chain that follows": () => [opening(chain(66), call("rig_follow", { layers: times(65, (i) => `N${i + 1}`) })), /64/],
  "layers in a character": () => [opening(nulls(4001, () => ({ kind: "shape" })), call("rig_auto", {})), /4000/],
  "layers in a frame that threads share": () => [script(doubling + comp("Wide") + precomp("C40").repeat(100) + draw), /limit/],
  "a comp side": () => [script(call("ae_create_comp", { name: "A", width: 30001 })), /30000/],
  "an image side": () => [importing("a.psd", psd(30001, 1)), /30000/],
  "an image that is only promised": () => [importing("a.psd", psd(30000, 30000)), /cut short|memory/],
  "a scaled frame": () => [script(call("ae_create_comp", { name: "A", width: 30000 }) + call("rig_render", { output: "%d.png", scale: 2 })), /30000/],
  "layers in a project": () => [opening([compItem(1, times(200001, (i) => ({ id: i + 2, kind: "null", name: "N" })))]), /200000/],
  "nodes in a model": () => [importing("a.gltf", JSON.stringify({ asset: { version: "2.0" }, nodes: times(200001, () => ({})) })), /200000/],
  "nested precomps": () => [script(comp("C0") + times(130, (i) => comp(`C${i + 1}`) + precomp(`C${i}`)).join("")), /128/],
  "layers in a frame": () => [script(doubling + draw), /limit/],
  "nested JSON": () => [script(`ae_goto {"time":${"[".repeat(1e6)}`), /128/],
  "an expression's text": () => [script(solid + drive("1+".repeat(131072) + "1")), /256 KB/],
  "an expression's nesting": () => [script(solid + drive("(".repeat(1e5) + "1" + ")".repeat(1e5))), /nest|deep/],
  "a huge number": () => [script(solid + call("ae_set_property", { path: ["Rotation"], value: 1e300 })), /limit/],
  "infinity in JSON": () => [script(`ae_goto {"time":1e999}`), /too large/],
  "a precomp in itself": () => [script(comp("A") + precomp("A")), /itself/],
  "a precomp in itself, in a file": () => [opening([compItem(1, [{ id: 2, kind: "precomp", name: "P", source: 1 }])]), /itself/],
  "a loop of parents, in a file": () => [opening([compItem(1, [2, 3].map((id) => ({ id, kind: "null", name: "N", parent: 5 - id })))]), /loop|cycle|itself|own/],
};
for (const [name, make] of Object.entries(refusals))
  test(`refuses ${name}`, (t) => {
    const [files, message] = make();
    const result = run(t, files);
    assert.notEqual(result.status, 0);
    assert.match(result.stderr, message);
  });

test("the MCP server refuses a message past 64 MB, and goes on", (t) => {
  const message = (id, params) => `${JSON.stringify({ jsonrpc: "2.0", id, method: "ping", params })}\n`;
  const result = run(t, {}, ["mcp"], message(1, { text: longText }) + message(2));
  const [refusal, answer] = result.stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.match(refusal.error.message, /64 MB/);
  assert.deepEqual(answer, { jsonrpc: "2.0", id: 2, result: {} });
});

const set = (name, value) => call("ae_set_property", { layer: "A", path: [name], value });
const red = [255, 0, 0, 255], clear = [0, 0, 0, 0];
const pictures = {
  "NaN from an expression": [driveLater("0 / 0"), red],
  "infinity from an expression": [driveLater("1 / 0"), red],
  "an endless expression": [driveLater("for (;;); 1"), red],
  "an expression that hoards memory": [driveLater("var a = []; for (;;) a.push(new Array(1e5).fill(0)); 1"), red],
  "scale 0": [set("Scale", [0, 0]), clear],
  "a huge scale": [set("Scale", [1e9, 1e9]), red],
  "a huge position": [set("Position", [1e15, -1e15]), clear],
};
for (const [name, [edit, expected]] of Object.entries(pictures))
  test(`draws ${name}`, async (t) => {
    const result = run(t, script(solid + edit + draw));
    assert.deepEqual((await decodePng(readFileSync(join(result.folder, "1.png")))).at(32, 32), expected, result.stderr);
  });

test("follows a chain of 10,000 parents", (t) => {
  const move = call("ae_set_property", { layer: "N0", path: ["Position"], value: [123, 0] });
  const sample = call("rig_sample", { layer: "N9999", times: [0] });
  const result = run(t, opening(chain(10000), move + draw + call("ae_duplicate_comp", {}) + sample));
  assert.equal(result.status, 0, result.stderr);
});
