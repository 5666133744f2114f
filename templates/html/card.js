// Extras only: the card is complete without them.
for (const card of document.querySelectorAll(".cmr:not([data-ready])")) {
  card.dataset.ready = "";

  for (const slider of card.querySelectorAll(".cmr-slider")) {
    const stops = JSON.parse(slider.dataset.stops);
    const input = slider.querySelector("input");
    const show = () => {
      const [threshold, sentence, ...cells] = stops[input.value];
      input.setAttribute("aria-valuetext", threshold);
      slider.querySelector("output").textContent = threshold;
      slider.querySelector("[aria-live]").textContent = sentence;
      slider.querySelectorAll("tbody td").forEach((cell, at) => (cell.firstChild.textContent = cells[at]));
    };
    input.addEventListener("input", show);
    show();
    slider.hidden = false;
  }

  for (const table of card.querySelectorAll("table[data-sortable]")) {
    const body = table.tBodies[0];
    const heads = [...table.tHead.rows[0].cells];
    const names = new Intl.Collator(card.lang, { numeric: true });
    heads.forEach((head, column) => {
      const button = document.createElement("button");
      button.type = "button";
      button.append(...head.childNodes);
      head.append(button);
      button.addEventListener("click", () => {
        const sign = head.ariaSort === "ascending" ? -1 : 1;
        for (const other of heads) other.ariaSort = null;
        head.ariaSort = sign > 0 ? "ascending" : "descending";
        const number = (row) => sign * row.cells[column].dataset.n;
        const undefinedLast = (row) => (isNaN(number(row)) ? Number.MAX_VALUE : number(row));
        const byNumber = (a, b) => undefinedLast(a) - undefinedLast(b);
        const byName = (a, b) => sign * names.compare(a.cells[0].textContent, b.cells[0].textContent);
        body.append(...[...body.rows].sort(column ? byNumber : byName));
      });
    });
    if (body.rows.length > 25) {
      const filter = Object.assign(document.createElement("input"), { type: "search", className: "cmr-filter" });
      filter.placeholder = filter.ariaLabel = card.dataset.filter;
      filter.addEventListener("input", () => {
        const wanted = filter.value.toLowerCase();
        for (const row of body.rows) row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
      });
      table.parentElement.before(filter);
    }
  }

  let opened = [];
  addEventListener("beforeprint", () => {
    opened = card.querySelectorAll("details:not([open])");
    for (const fold of opened) fold.open = true;
  });
  addEventListener("afterprint", () => {
    for (const fold of opened) fold.open = false;
  });
}
