"""The Chinese edition, generated from the English lessons and gettext catalogues."""

from helpers.backends.language import compiled_folder
from helpers.backends.paths import ROOT
from helpers.cli.lessons import edition_folder

LANG = "zh"
CATALOGUES = ROOT / "translations" / LANG
COMPILED = compiled_folder(LANG)
EDITION = edition_folder(LANG)
# The catalogue for whatever is not one lesson's own. The others are named by lesson number.
COMMON = "common"

# A text's English and its context: a diagram's name, since a label must fit its own box.
Key = tuple[str, str | None]
