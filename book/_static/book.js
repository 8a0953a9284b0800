// What the theme leaves undone: links and search hits that lead into a fold, the phone's drawers, and dark print.
"use strict";

function reveal(element, block) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  element.scrollIntoView({ block, inline: "center", behavior: "instant" });
}

function revealTarget(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (target?.closest("details:not([open])")) reveal(target, "start");
  return target;
}

function revealMatch() {
  const matches = [...document.querySelectorAll("article .highlighted")].filter((match) => !match.closest("summary"));
  // Folded code and the exercises' answers are opened only if the word is nowhere else.
  const match = matches.find((one) => !one.closest("details:not(.fb-fold, .fb-appendix)")) ?? matches[0];
  if (match) reveal(match, "center");
}

// Search finds a word by its stem, so the stem is marked too.
function termsToMark() {
  const words = splitQuery(new URLSearchParams(location.search).get("q").toLowerCase());
  const terms = words.filter((word) => !stopwords.includes(word)).flatMap((word) => {
    const stem = new Stemmer().stemWord(word);
    return [word, stem.replace(/i$/, "")]; // the stem of "study" is "studi"
  });
  return terms.join(" ");
}

// The theme loads the search on every page, and Sphinx marks nothing on a page that has it.
function markMatches() {
  localStorage.removeItem("sphinx_highlight_terms"); // only a hit's own link says what to mark
  // A mark inside a style sheet would break it.
  for (const style of document.querySelectorAll("body style")) style.classList.add("nohighlight");
  SphinxHighlight.highlightSearchWords();
}

function onLink(event) {
  const link = event.target.closest("a[href]");
  if (!link) return;
  if (link.closest("#search-results")) link.search = new URLSearchParams({ highlight: termsToMark() });
  link.closest("dialog")?.close();
  if (link.pathname === location.pathname) revealTarget(link.hash);
}

document.addEventListener("click", onLink);
document.addEventListener("auxclick", onLink);
addEventListener("hashchange", () => revealTarget(location.hash));

addEventListener("load", () => {
  if (new URLSearchParams(location.search).has("highlight")) markMatches();
  if (!revealTarget(location.hash)) setTimeout(revealMatch, 20); // Sphinx marks matches after 10 ms
});

addEventListener("beforeprint", () => {
  const root = document.documentElement.dataset;
  const theme = root.theme;
  root.theme = "light";
  addEventListener("afterprint", () => (root.theme = theme), { once: true });
});
