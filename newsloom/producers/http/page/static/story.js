// Choosing a sentence without a round trip. Its link shows the same when scripts are off.

const all = (selector) => document.querySelectorAll(selector);
const evidence = document.getElementById("evidence");

function choose(number) {
  for (const link of all(".summary a")) {
    link.ariaCurrent = link.dataset.sentence === number ? "true" : null;
  }
  for (const panel of all("[data-evidence]")) panel.hidden = panel.dataset.evidence !== number;
  const holds = (numbers) => Boolean(number) && numbers.split(" ").includes(number);
  for (const mark of all("#sources mark")) {
    mark.className = holds(mark.dataset.used) ? "used" : holds(mark.dataset.cited) ? "cited" : "";
  }
  evidence.scrollTop = 0;
}

// On a narrow screen the evidence is a sheet, which must not cover its sentence.
const isSheet = () => getComputedStyle(evidence).position === "fixed";

function uncover(link) {
  const covered = link.getBoundingClientRect().bottom - evidence.getBoundingClientRect().top;
  if (isSheet() && covered > -16) scrollBy({ top: covered + 16 });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if ("sentence" in link.dataset) {
    event.preventDefault();
    choose(link.dataset.sentence);
    if (link.dataset.sentence) uncover(link);
  } else if (link.closest("#evidence")) {
    event.preventDefault();
    const source = document.querySelector(link.hash);
    source.open = true;
    if (isSheet()) for (const panel of all("[data-evidence]")) panel.hidden = true;
    (source.querySelector(".used, .cited") ?? source).scrollIntoView({ block: "center" });
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") choose("");
});
