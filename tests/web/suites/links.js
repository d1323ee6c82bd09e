// Links are stored for years. released-links.json has some as the first release wrote them, each with its result then.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { address, input, onPage, sees, until, visit } from "../harness.js";

const RELEASED = JSON.parse(readFileSync(new URL("../released-links.json", import.meta.url)));

onPage("opens the links of the first release", "", async (page) => {
  const verdict = (result) =>
    new RegExp(
      result === "tie" ? "It is a tie" : `${result.replace(/ by |$/, " player wins$&").replace("by ", "by.")}$`,
    );
  for (const [hash, result] of RELEASED) {
    const given = new URLSearchParams(hash.slice(1));
    await visit(page, "#rules=nothing");
    await sees(page, "#mistake", "nothing");
    await visit(page, hash);
    await sees(page, "#answer .verdict", verdict(result));
    const isOfHeaps = given.get("rules") === "take 1..3";
    for (const [name, text] of given) {
      if (name.startsWith("in.") && !isOfHeaps) assert.equal(await input(page, name.slice(3)).inputValue(), text, hash);
    }
  }
});

onPage(
  "opens an earlier shelf game with its moves",
  "#rules=grid-game&heaps=13&in.top=2+5+4&in.bottom=1+5+1&starts=people&played=2",
  async (page) => {
    await sees(page, "#status", /Player 2 to move.*down = 1/);
    await until(page, () => location.hash.startsWith("#v=1"));
    await page.reload();
    await sees(page, "#status", /Player 2 to move.*down = 1/);
    await visit(page, "#rules=grid-game");
    await input(page, "grid").waitFor();
  },
);

onPage(
  "tells of a link of a later version, and leaves it as it is",
  "#v=2&rules=state+n;move+n-=1&heaps=4&new=1",
  async (page) => {
    await sees(page, ".warning", "A later release");
    await sees(page, "#answer", "The second player wins");
    assert.equal((await address(page)).new, "1");
    await input(page, "n").fill("5");
    await sees(page, "#answer", "The first player wins");
    assert.deepEqual([(await address(page)).v, await page.locator(".warning").count()], ["1", 0]);
  },
);
