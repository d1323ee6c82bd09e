import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { move, onPage, plotText, press, sees, server, settled, until } from "../harness.js";

const on = "site";

onPage(
  "shows progress, and stops when it is told to",
  "#rules=wythoff&heaps=7+9&to=10^5",
  async (page) => {
    await press(page, "#plot", "Try for longer");
    await until(page, () => /Working… [\d,]+ of 100,001 rows/.test(document.querySelector("#plot").textContent));
    await page.fill("#heaps", "3 5");
    await sees(page, "#answer", "The second player wins");
    await press(page, "#plot", "Stop");
    await sees(page, "#plot", /Save as SVG.*Try for longer/);
    await page.fill("#to", "9");
    await sees(page, "#plot", /Save as SVG(?!Try)/);
  },
  { on },
);

onPage(
  "works with no network once it is loaded",
  "",
  async (page, host) => {
    await settled(page);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => true));
    host.isDown = true;
    await page.selectOption("#game", "kayles");
    await sees(page, "#pattern", "period 12");
    await page.reload();
    await sees(page, "#pattern", "period 12");
  },
  { on },
);

onPage(
  "has every card of the two puzzles before the rest of the solver comes",
  "",
  async (page, host) => {
    for (const [game, code] of [
      ["nim-game", "n % 4 != 0"],
      ["coins-in-a-line", "n % 3 != 0"],
    ]) {
      await page.selectOption("#game", game);
      await sees(page, "#code", code);
      await sees(page, "#step", "Start with");
      await plotText(page);
      await settled(page);
    }
    await move(page, ["coin 10 of heap 1"], "Your move. The computer: take");
    await page.selectOption("#game", { label: "Stone Game VII" });
    await page.locator("#answer .working").waitFor();
    host.release();
    await sees(page, "#answer", /first player wins by.6/);
  },
  { on, holding: readdirSync("target/site").filter((name) => name.startsWith("rest-")) },
);

/** Numbers past 32 bits matter most, since WebAssembly's words have no more. */
const QUESTIONS = [
  ...[
    "1,3,4",
    "2..7,20000",
    "1..2^32+1",
    "2^32,2^33+5",
    "nim",
    "kayles",
    "lasker",
    "take 1..n/2",
    "fibonacci-nim",
  ].flatMap((rules) => ["1000", "2^32+7", "2^64+2^32+3", "10^40+1"].map((heaps) => ["solve", { rules, heaps }])),
  ["solve", { rules: "wythoff", heaps: "2^40 2^40+2^33" }],
  ["solve", { rules: "divisors", heaps: "2^61-1 2^35" }],
  ["solve", { rules: "kayles", heaps: "9 12", misere: true }],
  ["solve", { rules: "(1,2), (3,0), (0,k)", heaps: "60 70" }],
  ["solve", { rules: "nim", heaps: "1,348,820,613" }],
  ...["squares", "primes", "grundy", "officers", "0.137", "0.FF", "1,n*n+2"].flatMap((rules) => [
    ["table", { rules, to: "3000" }],
    ["explain", { rules, to: "3000" }],
  ]),
  ["solve", { rules: "stone-game-vii", heaps: "2^32 5 2^62 1 2^40 7" }],
  ["solve", { rules: "can-i-win", heaps: "10 40" }],
  ["solve", { rules: "state a, b; move a -= 2, b += 1; move b -= 2, a += 1", heaps: "2^32+1 2^70" }],
  ["play", { rules: "kayles", heaps: "7 2", played: [[{ heap: 1, to: ["2", "4"] }]] }],
  ["code", { rules: "2,4,7", lang: "cpp" }],
];

onPage(
  "answers as the server does",
  "",
  async (page) => {
    for (const [route, question] of QUESTIONS) {
      const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(question) };
      const expected = await (await fetch(`${server.address}api/${route}`, post)).json();
      const inWorker = async ([route, question]) =>
        (await import(new URL("transport.js", location).href)).send(
          route,
          question,
          new AbortController().signal,
          () => {},
        );
      assert.deepEqual(await page.evaluate(inWorker, [route, question]), expected, JSON.stringify(question));
    }
  },
  { on },
);
