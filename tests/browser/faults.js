// Lists what is wrong with the lettering and the panels of every figure in the document.
() => {
  const faults = [];
  for (const svg of document.querySelectorAll("svg")) {
    const name = svg.closest("figure")?.id ?? "figure";
    const frame = svg.getBoundingClientRect();
    // A line's box has room above and below that its letters do not fill.
    const slack = (2.5 * frame.width) / svg.viewBox.baseVal.width;
    const meet = (a, b) =>
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > slack &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack;
    const texts = [...svg.querySelectorAll("text")].map((t) => [t, t.getBoundingClientRect()]);
    texts.forEach(([text, box], i) => {
      if (box.left < frame.left || box.right > frame.right ||
          box.top < frame.top || box.bottom > frame.bottom) {
        faults.push(`${name}: ${text.textContent} is cut off`);
      }
      for (const [other, otherBox] of texts.slice(0, i)) {
        if (meet(box, otherBox)) faults.push(`${name}: ${text.textContent} meets ${other.textContent}`);
      }
    });
    for (const panel of svg.querySelectorAll("g.panel")) {
      const box = panel.querySelector(":scope > rect").getBoundingClientRect();
      const touches = (mark) => {
        const own = mark.getBoundingClientRect();
        return mark.getAttribute("d") && own.right >= box.left && own.left <= box.right &&
               own.bottom >= box.top && own.top <= box.bottom;
      };
      const marks = panel.querySelectorAll("path[class]:not(.zero, .half, .quantile, .even, .guide)");
      if (![...marks].some(touches)) faults.push(`${name}: a panel is empty`);
      for (const [text, textBox] of texts) {
        if (text.parentNode !== panel && meet(box, textBox)) {
          faults.push(`${name}: ${text.textContent} covers another panel`);
        }
      }
    }
  }
  return faults;
};
