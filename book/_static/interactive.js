// Quizzes and sliders. Their HTML comes from book/_ext.

// In a section with a box of the class `scored`, the first answer to each question counts.
function keepScore(section) {
  const questions = section.querySelectorAll(".question");
  const bar = Object.assign(document.createElement("div"), { className: "score" });
  bar.innerHTML = '<span role="status"></span><button type="button">Start again</button>';
  section.append(bar);

  function show() {
    const answered = section.querySelectorAll(".answer.counted").length;
    const right = section.querySelectorAll(".answer.counted.right").length;
    const left = questions.length - answered;
    bar.firstChild.textContent = left
      ? `Score: ${right} of ${answered}, with ${left} to go`
      : `Final score: ${right} of ${answered}`;
  }

  for (const answer of section.querySelectorAll(".answer")) {
    answer.querySelector("button").addEventListener("click", () => {
      if (answer.closest(".question").querySelector(".counted")) return;
      answer.classList.add("counted");
      show();
    });
  }
  bar.lastChild.addEventListener("click", () => {
    for (const answer of section.querySelectorAll(".answer")) {
      answer.classList.remove("counted");
      answer.querySelector("button").setAttribute("aria-pressed", "false");
    }
    show();
    section.querySelector(".answer > button").focus();
  });
  show();
}

document.addEventListener("DOMContentLoaded", () => {
  for (const button of document.querySelectorAll(".question .answer > button")) {
    button.addEventListener("click", () => {
      button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") === "false");
    });
  }

  document.querySelectorAll("section:has(> .admonition.scored)").forEach(keepScore);

  for (const input of document.querySelectorAll(".slider input[type=range]")) {
    const { files, readouts } = JSON.parse(input.dataset.frames);
    const figure = input.closest("figure");
    const image = figure.querySelector("img");
    const stacked = figure.querySelector("source");

    input.addEventListener("input", () => {
      [image.src] = files[input.value];
      if (stacked) stacked.srcset = files[input.value][1];
      figure.querySelector("output").value = readouts[input.value];
      input.setAttribute("aria-valuetext", readouts[input.value]);
    });

    // Fetch the frames as the slider comes into view, so that dragging it never waits.
    new IntersectionObserver(([entry], observer) => {
      if (!entry.isIntersecting) return;
      observer.disconnect();
      const version = stacked && matchMedia(stacked.media).matches ? 1 : 0;
      input.frames = files.map((frame) => Object.assign(new Image(), { src: frame[version] }));
    }).observe(figure);
  }
});
