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

// Search finds a word by its stem, but Sphinx marks only the word as typed, and only on the first hit that is opened.
function rememberSearch() {
  const words = splitQuery(new URLSearchParams(location.search).get("q").toLowerCase());
  const terms = words.filter((word) => !stopwords.includes(word)).flatMap((word) => {
    const stem = new Stemmer().stemWord(word);
    return [word, stem.replace(/i$/, "")]; // the stem of "study" is "studi"
  });
  localStorage.setItem("sphinx_highlight_terms", terms.join(" "));
}

function onLink(event) {
  const link = event.target.closest("a[href]");
  if (!link) return;
  if (link.closest("#search-results")) rememberSearch();
  link.closest("dialog")?.close();
  if (link.pathname === location.pathname) revealTarget(link.hash);
}

document.addEventListener("click", onLink);
document.addEventListener("auxclick", onLink);
addEventListener("hashchange", () => revealTarget(location.hash));

document.addEventListener("DOMContentLoaded", () => {
  // Sphinx would mark matches inside a style sheet too, and so break it.
  for (const style of document.querySelectorAll("body style")) style.classList.add("nohighlight");
});

addEventListener("load", () => {
  if (!revealTarget(location.hash)) setTimeout(revealMatch, 20); // Sphinx marks matches after 10 ms
});

addEventListener("beforeprint", () => {
  const root = document.documentElement.dataset;
  const theme = root.theme;
  root.theme = "light";
  addEventListener("afterprint", () => (root.theme = theme), { once: true });
});
