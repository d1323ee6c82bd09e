import assert from "node:assert/strict";
import { input, link, onPage, press, sees, settled, until, visit } from "../harness.js";

onPage("proves a guess, or plays the position where it fails", "#rules=coins-in-a-line", async (page) => {
  await page.fill("#guess", "n % 4 != 0");
  await sees(page, "#check", /Wrong.*n = 3/);
  await press(page, "#check", "Play this position");
  await sees(page, "#answer", /second player wins.*a heap of 3/);
  await until(page, () => document.querySelector("#play :focus"));
  await page.fill("#guess", "n % 3 != 0");
  await sees(page, "#check .badge", "Proved");
  await page.selectOption("#claim", "grundy");
  await page.fill("#guess", "n % three");
  await sees(page, "#check mark", "three");
  await page.fill("#guess", "n % 3");
  await sees(page, "#check .badge", "Proved");
  await page.reload();
  await sees(page, "#check .badge", "Proved");
});

onPage(
  "fills the fields from a counterexample",
  link({ rules: "coins-in-a-line-iii", claim: "lead", formula: "sum(a)" }),
  async (page) => {
    await press(page, "#check", "Play this position");
    const coins = JSON.parse(await input(page, "a").inputValue());
    assert.equal(coins.length, 2);
    await sees(page, "#answer", coins[0] === coins[1] ? "tie" : "wins by");
  },
);

onPage("writes the method, the judge's form and a labelled conjecture", "", async (page) => {
  await sees(page, "#code", "n % 4 != 0");
  await page.check("#judge");
  await sees(page, "#code", /class Solution.*canWinNim/);
  await page.uncheck("#judge");
  await page.selectOption("#method", "rolling");
  await sees(page, "#code", /for .* in range/);

  await visit(page, link({ rules: "take any where gcd(k,n)==1" }));
  await sees(page, "#code", "def first_wins");
  assert.equal(await page.locator("#code .badge").count(), 0);
  await page.check("#conjecture");
  await sees(page, "#code .badge", "not proved");
});

onPage("shrinks the cards that do not apply to one line", "#rules=stone-game-vi", async (page) => {
  await sees(page, "#unfit summary", /Wins and losses.*The plot/);
  await settled(page);
  assert.ok((await page.locator("#unfit").boundingBox()).height < 50);
  assert.equal(await page.locator("#plot-card").count(), 0);
  await page.click("#unfit summary");
  assert.match(await page.innerText("#unfit"), /no heap size/);
  await page.selectOption("#game", "nim-game");
  await sees(page, "#plot-card", "Save as SVG");
  await settled(page);
  assert.equal(await page.locator("#unfit").count(), 0);
});

onPage("tells the answer in the game's own words", "", async (page) => {
  const rules =
    'given a[]\nstate i = 0\nmove i += k gain sum(a[i:i+k]) for k in 1..2 if i + k <= len(a) as "take {k} `coins`"\nshow a[i:]';
  await visit(page, link({ rules, "in.a": "1 2 2" }));
  await sees(page, "#answer .move", "Take 2 `coins`, gaining 3, leaving 2.");
  await sees(page, "#answer", "Starting from 1 2 2.");
});

onPage("gives the strategy for several heaps of a program", "#rules=game-of-nim&in.n=3+4+5", async (page) => {
  await sees(page, "#pattern .lead", "xor to 0");
});

onPage("has a table for Stone Division", "#rules=stone-division", async (page) => {
  await sees(page, "#strip", "Click a heap");
  assert.equal(await page.locator("#strip .strip button").count(), 48);
});

onPage("wears the badge of what it says", link({ rules: "any where gcd(k,n)==1" }), async (page) => {
  await sees(page, "#pattern .badge", "Observed");
  assert.doesNotMatch(await page.innerText("#pattern"), /No pattern (was )?found/);
  await visit(page, "#rules=officers&misere=1&heaps=9+12");
  await sees(page, "#pattern", "known exactly");
  assert.match(await page.textContent("#pattern .badge"), /Exact up to heap \d+/);
  // Only the pattern gives a quotient's order and values, so no two cards can differ in them.
  await sees(page, "#answer", "misère quotient");
  assert.doesNotMatch(await page.textContent("#answer .why"), /order \d/);
});

onPage(
  "has the first answer before it fetches the rest",
  "",
  async (page) => {
    await sees(page, "#answer", "Take 1, leaving 12");
    await sees(page, "#status", "Your move");
    assert.equal(await page.locator("#check").count(), 0);
  },
  { on: "server", holding: ["check.js", "editor.js", "finder.js", "shelf"] },
);
