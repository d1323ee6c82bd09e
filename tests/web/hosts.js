// The two ways in which the page is hosted, each on a free port of 127.0.0.1.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { basename, extname } from "node:path";
import { createInterface } from "node:readline";

const ROOT = new URL("../../", import.meta.url);
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

/** A host whose network can fail, and which can keep back routes and files. */
async function listen(path, respond) {
  const host = { isDown: false, held: new Map() };
  /** Returns the function that lets them through. */
  host.hold = (...names) => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    for (const name of names) host.held.set(name, released);
    return release;
  };
  const server = createServer((asked, response) => (host.isDown ? asked.socket.destroy() : respond(asked, response)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.address = `http://127.0.0.1:${server.address().port}${path}`;
  host.close = () => server.close().closeAllConnections();
  return host;
}

async function sendFile(folder, url, response) {
  const name = url.endsWith("/") ? "index.html" : basename(url);
  const content = await readFile(new URL(`${folder}/${name}`, ROOT)).catch(() => undefined);
  const type = TYPES[extname(name)] ?? "application/octet-stream";
  response.writeHead(content ? 200 : 404, { "content-type": type, "cache-control": "no-store" }).end(content);
}

/** target/site, from a plain file server and under a sub-path. */
export async function site() {
  const path = "/some/course/lastone/";
  const host = await listen(path, async ({ url }, response) => {
    await host.held.get(basename(url));
    return url.startsWith(path) ? sendFile("target/site", url, response) : response.writeHead(404).end();
  });
  return host;
}

/** Starts `lastone serve`. */
export async function lastone() {
  const binary = process.env.LASTONE ?? "target/debug/lastone";
  const child = spawn(binary, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const [address] = await once(createInterface(child.stdout), "line");
  return { address, close: () => child.kill() };
}

/**
 * `lastone serve` behind a relay that records the questions in `asked`.
 * With `fromSource`, the page comes from its source files and not from the binary.
 */
export async function relay(server, fromSource = Boolean(process.env.FROM_SOURCE)) {
  const asked = [];
  const host = await listen("/", async (incoming, response) => {
    const { url, method, headers } = incoming;
    const body = await incoming.toArray().then(Buffer.concat, () => "");
    if (body.length > 0) asked.push({ route: basename(url), ...JSON.parse(body) });
    await host.held.get(basename(url));
    if (fromSource && !url.startsWith("/api/")) return sendFile("crates/lastone-web/page", url, response);
    const onward = request(new URL(url, server.address), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    response.on("close", () => onward.destroy());
    onward.on("error", () => response.destroy()).end(body);
  });
  return Object.assign(host, { asked });
}
