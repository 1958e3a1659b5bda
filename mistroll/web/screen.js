// Keeps the shared screen in step with the campaign, in the largest type at which it all fits.
(function () {
  "use strict";
  const byId = (id) => document.getElementById(id);
  const SMALLEST = 4;
  const STEP = 0.96;
  const shown = {};

  function overflows(panel) {
    return panel.scrollHeight > panel.clientHeight || panel.scrollWidth > panel.clientWidth;
  }

  function shrinkToFit(panel, largest) {
    let size = largest;
    do {
      panel.style.fontSize = `${size}px`;
      size *= STEP;
    } while (size > SMALLEST && overflows(panel));
  }

  function fit() {
    const unit = Math.max(innerWidth, innerHeight) / 100;
    shrinkToFit(byId("stage"), 2 * unit);
    // The latest result sets the size, and the earlier ones get the room that is left.
    const earlier = [...byId("earlier").children];
    for (const result of earlier) result.hidden = true;
    shrinkToFit(byId("results"), 1.5 * unit);
    for (const result of earlier) {
      result.hidden = false;
      result.hidden = overflows(byId("results"));
      if (result.hidden) break;
    }
  }

  table.onUpdate(function (regions) {
    for (const [id, html] of Object.entries(regions)) {
      if (shown[id] !== html) byId(id).innerHTML = html;
      shown[id] = html;
    }
    fit();
  });
  addEventListener("resize", fit);
  fit();
})();
