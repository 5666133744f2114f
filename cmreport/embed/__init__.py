"""The Markdown extension that embeds a card in a docs page. Its entry point is named `cmreport`."""
