"""Names from a user's table, which must show in a figure as they were written."""

from matplotlib import rcParams
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text


def literal(name: object) -> str:
    """Write a name so that matplotlib does not take its dollar signs for a formula."""
    return str(name).replace("$", r"\$")


def name_of(values: object, default: str) -> str:
    """Return the name of a column."""
    name = getattr(values, "name", None)
    return default if name in (None, "") else literal(name)


def fonts_for(text: str) -> list[str] | None:
    """Return font families that between them have every character, if any are installed."""
    families, missing = [], set(map(ord, text.replace("\n", "")))
    plain = ("normal", 400, "normal")  # matplotlib warns of a family that has no such face
    installed = {f.name for f in fontManager.ttflist if (f.style, f.weight, f.stretch) == plain}
    for family in [*rcParams["font.family"], *sorted(installed)]:
        font = get_font(findfont(FontProperties(family=[family])))
        found = missing.intersection(font.get_charmap())
        if found and "Last Resort" not in family:  # that font has a box for every character
            families.append(family)
            missing -= found
            if not missing:
                return families
    return None


def fit_fonts(*texts: Text) -> None:
    """Fall back on other installed fonts for the letters that the usual one lacks."""
    for text in texts:
        words = text.get_text()
        fonts = None if words.isascii() else fonts_for(words)
        if fonts:
            text.set_fontfamily(fonts)
