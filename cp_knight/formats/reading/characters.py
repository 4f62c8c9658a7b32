"""Clean-ups of single characters and numbers. A reader applies those that suit what it reads."""

import logging
import re
import unicodedata

from cp_knight.values.words import listed

# What word processors and web pages make of plain characters.
TYPOGRAPHY = {
    **dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-"),
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d", '"'),
    **dict.fromkeys("\u2502\u2503\u2551", "|"),
    **dict.fromkeys("\u0085\u2028\u2029", "\n"),
    **dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\u00ad", ""),
    "\u00b7": ".",
    "\u00d7": "x",
}
LATIN_FOR = dict(zip("\u0430\u0441\u0435\u0410\u0412\u0421\u0415\u041d", "aceABCEH", strict=True))
CYRILLIC_FILE = re.compile(
    rf"""
    [{"".join(LATIN_FOR)}]  # The Cyrillic twin of the c in c3,
    (?<! [^\W\d_N] . )      # after no letter but the N of Nc3,
    (?= [0-9] )             # and before a rank.
    """,
    re.VERBOSE,
)
FENCE = re.compile(r"``` (?: [A-Za-z]+ $ )?  # ```text", re.VERBOSE | re.MULTILINE)
LATEX = re.compile(
    r"""
    \\ (?: \\                   # The \\ that ends a row
         | hline | [a-z]+rule   # \toprule
         | [a-z]+ (?= \{\d )    # The \textbf of \textbf{1}
       )
    """,
    re.VERBOSE,
)
SCIENTIFIC = re.compile(r"\b \d (?: \.\d+ )? [eE] \+ 0?[0-8] \b  # 1.2e+01", re.VERBOSE)
FRACTION = re.compile(r"\. (?<= \d\. ) \d  # The .2 of 1.25", re.VERBOSE)
ZERO_FRACTION = re.compile(r"\. (?<= \d\. ) 0+ \b (?! \.\d )  # The .00 of 12.00", re.VERBOSE)
log = logging.getLogger(__name__)


def without_typography(text: str) -> str:
    """With plain dashes, quotes, spaces, digits and line ends."""
    text = text.replace("\f", "\n").replace("\v", "\n")
    if text.isascii():
        return text
    return text.translate({ord(character): _plain(character) for character in set(text)})


def _plain(character: str) -> str:
    """A wide 3 is a 3. But a raised 3 is not, and the sign for 'number' is not the word 'No'."""
    is_raised = unicodedata.decomposition(character).startswith(("<super>", "<fraction>"))
    if is_raised or unicodedata.category(character) == "So":
        return TYPOGRAPHY.get(character, character)
    usual_form = unicodedata.normalize("NFKC", character)
    return TYPOGRAPHY.get(usual_form, usual_form)


def without_markup(text: str) -> str:
    """Without Markdown's fences, and the commands of a table in LaTeX."""
    text = FENCE.sub("", text)
    if "&" in text or "{" in text:
        return LATEX.sub(" ", text)
    return text


def with_latin_files(text: str) -> str:
    """With Latin letters in the names of squares, where a Cyrillic keyboard typed their twins."""
    if text.isascii():
        return text
    twins = sorted(set(CYRILLIC_FILE.findall(text)))
    if twins:
        latin = [LATIN_FOR[twin] for twin in twins]
        log.warning("reading Cyrillic %s as Latin %s", listed(twins), listed(latin))
    return CYRILLIC_FILE.sub(lambda twin: LATIN_FOR[twin[0]], text)


def without_exponents(text: str) -> str:
    """1.2e+01, as NumPy saves it, is 12."""
    if "e+" not in text and "E+" not in text:
        return text
    return SCIENTIFIC.sub(lambda number: f"{float(number[0]):.9g}", text)


def without_zero_fractions(text: str) -> str:
    """12.0 is 12 where most fractions are zero. Among 1.2 and 0.4, it is a pair like them."""
    whole, zero_fractions = ZERO_FRACTION.subn("", text)
    if zero_fractions and zero_fractions > len(FRACTION.findall(whole)):
        return whole
    return text
