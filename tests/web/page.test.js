// All the browser tests, in one process so that they share one browser. `.ci/web` runs it for each.

import "./suites/solving.js";
import "./suites/playing.js";
import "./suites/programs.js";
import "./suites/pieces.js";
import "./suites/form.js";
import "./suites/writing.js";
import "./suites/links.js";
import "./suites/cards.js";
import "./suites/laws.js";
import "./suites/teaching.js";
import "./suites/staleness.js";
import "./suites/history.js";
import "./suites/reach.js";
import "./suites/site.js";
