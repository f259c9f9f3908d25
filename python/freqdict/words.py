"""What needs no corpus: reading documents, tagging a text, and the frequencies of the built-in lists."""

import math
from functools import cache
from typing import Literal, Unpack

from . import _native, options
from .command import run
from .errors import UsageError
from .table import Table

# Today's books and press, or the novels of 1840 to 1920.
WordList = Literal["general", "novels"]


def extract(*inputs: options.Path, **flags: Unpack[options.Extract]) -> Table:
    """What a build would read from each document of these files, folders or addresses."""
    return run("extract", inputs, flags, options.Extract)


def tag(text: str, lang: str = "pl") -> Table:
    """A row for each word of the text: its `form` in lower case, `lemma`, `tag` and `pos`. Marks and numbers have none."""
    if lang != "pl":
        raise UsageError("only Polish is tagged here; for other languages there are UDPipe, Stanza and spaCy")
    return Table(_native.tag(text), [])


def word_frequency(word: str, lang: str = "pl", wordlist: WordList = "general", minimum: float = 0.0) -> float:
    """The share of running words that are this form. A phrase is rarer than each of its words, as in wordfreq."""
    rates = _rates(lang, wordlist)
    shares = [rates.get(form, 0.0) for form in ([word] if word in rates else tag(word)["form"])]
    return max(1 / sum(1 / share for share in shares) if shares and all(shares) else 0.0, minimum)


def zipf_frequency(word: str, lang: str = "pl", wordlist: WordList = "general", minimum: float = 0.0) -> float:
    """The logarithm of its occurrences in a billion words: 3 is once in a million. A word that the list lacks has 0."""
    share = word_frequency(word, lang, wordlist)
    return max(round(math.log10(share) + 9, 2) if share else 0.0, minimum)


def top_n_list(lang: str, n: int, wordlist: WordList = "general") -> list[str]:
    """The `n` commonest forms."""
    return list(_rates(lang, wordlist))[:n]


@cache
def _rates(lang: str, wordlist: str) -> dict[str, float]:
    if lang != "pl" or wordlist not in ("general", "novels"):
        raise UsageError(f"there is no built-in list {wordlist!r} for {lang!r}, only 'general' and 'novels' for 'pl'")
    entries = run("top", [], {"subject": f"pl-{wordlist}", "all": True}, options.Top, is_quiet=True)
    return {entry["word"]: entry["per_million"] / 1e6 for entry in entries}
