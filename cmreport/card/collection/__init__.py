"""The pages that speak of many cards at once: the index, each model's history and the rankings."""
