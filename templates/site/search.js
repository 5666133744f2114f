// Search that needs no server. The index loads on first use, and its text only ever becomes text nodes.
{
  const MOST_HITS = 30;
  const here = document.currentScript.src;
  const box = document.querySelector(".cmr-search");
  const [input, panel] = box.children;
  const [list, status] = panel.children;
  const folded = (text) => text.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "").toLowerCase();
  const element = (tag, ...children) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };

  let loading;
  const pages = () =>
    (loading ??= new Promise((resolve) => {
      const script = element("script");
      script.src = new URL("search-index.js", here);
      script.onload = () => resolve(cmreportPages.map(([path, ...shown]) => ({ path, shown, keys: shown.map(folded) })));
      document.head.append(script);
    }));

  const excerpt = (text, word) => {
    const words = text.split(" ");
    const at = words.findIndex((each) => folded(each).includes(word));
    const before = (at > 5 ? "… " : "") + words.slice(Math.max(0, at - 5), at).join(" ");
    const after = words.slice(at + 1, at + 9).join(" ") + (at + 9 < words.length ? " …" : "");
    return element("small", element("bdi", before, " ", element("mark", words[at] ?? ""), " ", after));
  };

  const hit = ({ path, shown: [name, byline, text], keys }, words) => {
    const link = element("a", element("strong", element("bdi", name)), " ", element("small", byline));
    const inText = words.find((word) => !keys[0].includes(word) && !keys[1].includes(word));
    if (inText) link.append(excerpt(text, inText));
    link.href = new URL(`../${path}`, here);
    return element("li", link);
  };

  const search = async () => {
    const all = await pages();
    const words = folded(input.value).split(/\s+/).filter(Boolean);
    // The name counts for more than the byline, and the byline for more than the text.
    const distance = (page) => words.reduce((sum, word) => sum + page.keys.findIndex((key) => key.includes(word)), 0);
    const found = all.filter((page) => words.every((word) => page.keys.some((key) => key.includes(word))));
    found.sort((a, b) => distance(a) - distance(b));
    list.replaceChildren(...found.slice(0, MOST_HITS).map((page) => hit(page, words)));
    panel.hidden = !words.length;
    status.textContent = !found.length ? box.dataset.none : found.length > MOST_HITS ? box.dataset.more : "";
  };

  input.addEventListener("focus", search);
  input.addEventListener("input", search);
  box.addEventListener("keydown", (event) => {
    const stops = [input, ...(panel.hidden ? [] : list.querySelectorAll("a"))];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(event.target) + step]?.focus();
    } else if (event.key === "Enter" && event.target === input) {
      stops[1]?.click();
    } else if (event.key === "Escape") {
      input.value = "";
      input.focus();
      search();
    }
  });
  for (const type of ["pointerdown", "focusin"]) {
    addEventListener(type, (event) => (panel.hidden ||= !box.contains(event.target)));
  }
  box.hidden = false;
}
