"""The card's font, and its colours for a light and a dark page.

Charts are drawn in the light colours. The stylesheet finds each by its value and swaps in the
CSS variable of the same name, so no two light colours may be equal.
"""

FONT = "Liberation Sans, Helvetica, Arial, sans-serif"
PALETTE = {
    "paper": ("#ffffff", "#14171c"),
    "panel": ("#f5f6f8", "#1c2027"),
    "line": ("#dfe3e8", "#313843"),
    "muted": ("#5b6472", "#a3adbb"),
    "ink": ("#1b2029", "#e9ecf1"),
    "accent": ("#1f5fa8", "#7db3f0"),
    "accent-soft": ("#a9c8ea", "#35608f"),
    "alert": ("#b92b5a", "#f58aae"),
    "alert-soft": ("#f2b3c6", "#8c3a58"),
    "neutral-soft": ("#c4cad3", "#56606e"),
    "caution": ("#8a5a00", "#e8b45a"),
    "on-strong": ("#fefefe", "#fefefe"),
    "good-1": ("#e6eff9", "#1b2a3d"),
    "good-2": ("#cadef3", "#203a59"),
    "good-3": ("#9fc3e8", "#264b78"),
    "good-4": ("#3a75b5", "#2c5d96"),
    "good-5": ("#27609f", "#336db0"),
    "bad-1": ("#fdf0f3", "#33202a"),
    "bad-2": ("#fbdde5", "#4a2535"),
    "bad-3": ("#f8c5d3", "#652b43"),
    "bad-4": ("#f3a6bc", "#833252"),
    "bad-5": ("#ec84a3", "#a13a62"),
}
LIGHT = {name: light for name, (light, _) in PALETTE.items()}
TINTS_UNDER_LIGHT_TEXT = ("good-4", "good-5")
TONES = {"good": LIGHT["accent"], "bad": LIGHT["alert"], "neutral": LIGHT["muted"]}
SOFT_TONES = {"good": LIGHT["accent-soft"], "bad": LIGHT["alert-soft"], "neutral": LIGHT["neutral-soft"]}
