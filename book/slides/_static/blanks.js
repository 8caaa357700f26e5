// A reveal.js plugin. The blanks are inside the maths, so the deck must wait for MathJax
// before it counts the steps of each slide.
const Blanks = {
  id: "blanks",
  async init(deck) {
    deck.on("ready", () => (document.documentElement.dataset.ready = ""));
    if (document.readyState !== "complete") {
      await new Promise((loaded) => addEventListener("load", loaded));
    }
    await window.MathJax?.startup.promise;
    // The copy for screen readers would make every blank take two presses.
    for (const copy of document.querySelectorAll("mjx-assistive-mml .fragment")) {
      copy.classList.remove("fragment");
    }
    // The speaker's view takes the notes without MathJax's style sheet, which hides that copy.
    for (const copy of document.querySelectorAll(".notes mjx-assistive-mml")) {
      copy.style.cssText = "position: absolute; clip-path: inset(50%)";
    }
  },
};
