{
const enhance = () => {
{% include "html/card.js" %}
};
// A theme that swaps pages without reloading runs this after the page is whole.
document.readyState === "loading" ? addEventListener("DOMContentLoaded", enhance) : enhance();
}
