import assert from "node:assert/strict";
import { move, onPage, PHONE, piece, press, sees, typeMove, visit } from "../harness.js";

const game = (rules, fields = {}) => `#${new URLSearchParams({ rules, starts: "people", ...fields })}`;
const row = async (page, kind = "") => (await page.locator(`#board .valued${kind}`).allTextContents()).join(" ");
const PICKED = '[aria-pressed="true"]';

onPage("plays coins by clicking them", game("coins-in-a-line-ii", { "in.a": "1,2,2,7" }), async (page) => {
  await piece(page, "coin 4 of a: 7").click();
  await sees(page, "#status", "No move touches that");
  await piece(page, "coin 1 of a: 1").click();
  assert.deepEqual([await row(page, PICKED), await page.locator(".choices button").count()], ["1", 2]);
  await piece(page, "coin 2 of a: 2").click();
  assert.deepEqual([await row(page, PICKED), await page.locator(".choices button").count()], ["1 2", 1]);
  await move(page, [], /Player 1: take 2/);
  assert.equal(await row(page), "2 7");
  await move(page, ["coin 2 of a: 7"], "Player 2 wins");
  await sees(page, "#totals", "Player 1 3Player 2 9Player 2 leads by 6");
});

onPage("flips the signs that are clicked", game("flip-game", { "in.n": "+++++" }), async (page) => {
  await move(page, ["sign 5 of n: +"], "Player 2 to move");
  assert.match(await row(page), /^\+ \+ \+ -/);
  await sees(page, "#play", "any gap between runs is drawn as one sign");
  await page.reload();
  await sees(page, "#status", "Player 2 to move");
  assert.match(await row(page), /^\+ \+ \+ -/);
  await move(page, ["sign 1 of n: +"], "Player 2 wins");
});

onPage("draws piles for a program without `show`", "", async (page) => {
  await visit(page, game("state a[]; move a[i] -= k for i in indices(a) for k in 1..2", { "in.a": "2 5" }));
  await move(page, ["stone 4 of pile 2"], "Player 1: a[1] -= 2");
  assert.deepEqual(await page.locator("#board .label b").allTextContents(), ["2", "3"]);
});

onPage("says which animal won, and by which ending", "", async (page) => {
  const rules = `state mouse, cat; win if mouse == cat && player == 2; lose if mouse == cat || mouse == 0
    move mouse -= 1 if player == 1; move cat -= 1 if player == 2`;
  await visit(page, game(rules, { "in.mouse": 1, "in.cat": 5, starts: "you" }));
  await sees(page, "#status", "Your move (mouse)");
  await page.click(".choices button");
  await sees(page, "#status", /You \(mouse\) win!.*lose if mouse==0/);
});

onPage(
  "plays Cat and Mouse to its end",
  game("cat-and-mouse", { "in.graph": "[[1,3],[0],[3],[0,2]]" }),
  async (page) => {
    await press(page, ".choices", "the mouse runs to 0");
    await sees(page, "#status", /Player 1 \(mouse\) wins.*That ends it by/);
  },
);

onPage(
  "cuts nothing off on a phone",
  game("sum-game"),
  async (page) => {
    await sees(page, "#status", "Player 1 to move");
    const isWhole = (part) => part.scrollWidth <= part.clientWidth && part.scrollHeight <= part.clientHeight + 1;
    for (const part of [".caption", ".choices", ".typed button"])
      assert.ok(await page.locator(part).evaluate(isWhole), part);
    await visit(page, game("coin-game"));
    await page.locator('#strip [data-more="right"]').waitFor();
  },
  { viewport: PHONE },
);

onPage("lets a player move again, and counts a final score", "", async (page) => {
  const rules = 'state n; move n -= 1 gain 2 again as "one"; move n -= 2 as "two"; score -9 if n == 0';
  await visit(page, game(rules, { "in.n": 3 }));
  await press(page, ".choices", "one");
  await sees(page, "#status", /Player 1 to move. Player 1: one/);
  await press(page, ".choices", "two");
  await sees(page, "#status", /Player 2 wins.*score -9 if n==0/);
  await sees(page, "#totals", "Player 2 leads by 7");

  await visit(page, game(rules, { "in.n": 3, starts: "computer" }));
  await sees(page, "#totals", "The computer -3");
});

onPage("plays one move for a double click", game("coins-in-a-line-iii", { "in.a": "1,2,3,4" }), async (page) => {
  await sees(page, "#status", "Player 1 to move");
  const first = page.locator(".choices button").first();
  await first.click();
  await sees(page, "#status", "Player 2 to move");
  await first.dispatchEvent("click", { detail: 2 });
  assert.match(page.url(), /played=1$/);
});

onPage("plays a program's move that no list holds", "", async (page) => {
  const rules = 'heap n; move n -= k for k in 1..n as "take {k}"';
  await visit(page, game(rules, { "in.n": "10^20 7", starts: "you" }));
  await sees(page, ".cut", "Only the first 2,000 moves are listed");
  assert.equal(await page.locator(".choices button").count(), 9);
  await typeMove(page, "take 3", "fits several moves");
  await typeMove(page, "take 10^19", "Your move. The computer: take 89999999999999999993");
  await page.reload();
  await sees(page, "#status", "Your move. The computer: take 89999999999999999993");
  await move(page, ["stone 1 of pile 2"], "The computer wins");
});

onPage("opens a program's moves from the first release", "", async (page) => {
  const rules = "given a[]\nstate i = 0, j = len(a)\nmove i += 1 gain a[i] if i < j\nmove j -= 1 gain a[j-1] if i < j";
  await visit(page, game(rules, { heaps: 13, "in.a": "[1,5,233,7]", played: "2_2" }));
  await sees(page, "#totals", "Player 1 7Player 2 233");
  await sees(page, "#board", "i = 0, j = 2");
  await visit(page, game("flip-game", { heaps: 13, "in.n": "[6]", played: "3" }));
  await sees(page, "#status", "Player 2 to move");
  assert.deepEqual(await page.locator("#board .label b").allTextContents(), ["2", "2"]);
});

onPage(
  "folds a long row",
  game("given m; state a[] = 1..m; move a = a[1:] gain a[0] if len(a) > 0; show a", { "in.m": 5000 }),
  async (page) => {
    await sees(page, "#board", "… 4,968 more …");
    await move(page, ["coin 1 of a: 1"], "… 4999 in all");
    assert.ok((await page.locator("#play-card").boundingBox()).height < 1000);
  },
  { viewport: PHONE },
);
