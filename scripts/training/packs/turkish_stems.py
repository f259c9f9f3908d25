"""The stems of Turkish, from Zemberek's dictionaries of roots, as rows for `freqdict train`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from turkish_suffixes import VOWELS, Sound, continuations, sound_of, spellings

VOICED = {"p": "b", "ç": "c", "t": "d", "k": "ğ", "g": "ğ"}
FRONT = {"ı": "i", "u": "ü"}
# Dictionaries list words with these suffixes as words of their own, and Zemberek leaves them to its grammar.
DERIVATIONS = {"lI": "Adj", "sIz": "Adj", "sAl": "Adj", "lIK": "Noun", "CI": "Noun"}
IRREGULAR_STEMS = {"demek": "di", "yemek": "yi"}


@dataclass(frozen=True)
class Root:
    lemma: str
    kind: str
    attributes: frozenset[str] = frozenset()


def lowered(text: str) -> str:
    return text.replace("I", "ı").replace("İ", "i").replace("’", "'").lower()


def read_roots(folder: Path) -> Iterator[Root]:
    for line in (line for path in sorted(folder.glob("*.dict")) for line in path.read_text().splitlines()):
        word, _, notes = (part.strip() for part in line.partition("["))
        given = {name: re.findall(r"\w+", values) for name, values in re.findall(r"(\w+):([^;\]]*)", notes)}
        kind = given.get("P", ["Verb" if re.fullmatch(r"\w*[^\W]m[ae]k", word) and len(word) > 3 else "Noun"])[0]
        if word.isalpha() and kind != "Punc":
            is_name = word[0].isupper() and kind != "Abbrv"
            yield Root(lowered(word), "Name" if is_name else kind, frozenset(given.get("A", [])))


def stems(root: Root) -> Iterator[tuple[str, str, Sound]]:
    """Each spelling of the root, with the state and the sound that it leaves."""
    is_verb = root.kind == "Verb" and root.lemma != "değil"
    stem = changed = root.lemma[:-3] if is_verb else root.lemma
    is_long = sum(letter in VOWELS for letter in stem) > 1 or stem.endswith(("nk", "og"))
    if "Voicing" in root.attributes or (
        root.kind in ("Noun", "Adj") and is_long and "NoVoicing" not in root.attributes
    ):
        changed = stem[:-1] + ("g" if stem.endswith("nk") else VOICED.get(stem[-1], stem[-1]))
    if "Doubling" in root.attributes:
        changed += changed[-1]
    if "LastVowelDrop" in root.attributes:
        changed = changed[:-2] + changed[-1]
    if stem.endswith("su") and root.kind == "Noun":
        yield stem + "y", "Noun", Sound("u", "voiced", "vowel")
    vowel = sound_of(stem).high_vowel
    vowel = FRONT.get(vowel, vowel) if "InverseHarmony" in root.attributes else vowel
    is_possessed = "CompoundP3sg" in root.attributes or (root.kind == "Pron" and stem[-1] in "ıiuüo")
    states = {"Name": "Name", "Abbrv": "Name", "Conj": "End", "Interj": "End", "Dup": "End", "Det": "End"}
    states |= {"Ques": "Predicate", "Verb": "Predicate", "Postp": "Predicate"}
    state = "Verb" if is_verb else "Third" if is_possessed else states.get(root.kind, "Noun")
    # A verb that drops its vowel does so only in the passive.
    stands_anywhere = changed == stem or (is_verb and "LastVowelDrop" in root.attributes)
    yield stem, state, Sound(vowel, sound_of(stem).last, "" if stands_anywhere else "consonant")
    if changed != stem:
        yield changed, state, Sound(vowel, sound_of(changed).last, "vowel")
    if is_verb and stem[-1] in VOWELS and len(stem) > 1:
        yield stem[:-1], "Progressive", sound_of(stem[:-1], vowel, "vowel")
    if root.lemma in IRREGULAR_STEMS and is_verb:
        yield IRREGULAR_STEMS[root.lemma], "Inflection", Sound("i", "vowel", "consonant")


def derived(root: Root, frequencies: Mapping[str, float]) -> Iterator[Root]:
    """The words that derivation makes of a root, as far as they are in use."""
    if root.kind not in ("Noun", "Adj", "Name"):
        return
    sound = next(sound for stem, _, sound in stems(root) if stem == root.lemma)
    for suffix, kind in DERIVATIONS.items():
        forms = [root.lemma + text for text, _ in spellings(suffix, sound)]
        if any(form in frequencies for form in [forms[0], forms[-1] + sound_of(forms[-1]).high_vowel]):
            word = replace(root, lemma=forms[0], kind=kind, attributes=frozenset())
            yield word
            yield from derived(word, frequencies)


def rows(folder: Path, frequencies: Mapping[str, float]) -> Iterator[tuple[str, ...]]:
    """The rows of the stems, as form, lemma, tag, class and next. Names that are not in use would only mislead."""
    roots = {root for root in read_roots(folder) if root.kind not in ("Name", "Abbrv") or root.lemma in frequencies}
    listed = {root.lemma for root in roots if root.kind != "Name"}
    derivatives = {word for root in roots for word in derived(root, frequencies) if word.lemma not in listed}
    for root in roots | derivatives:
        frequency = 0.0 if "Ext" in root.attributes else frequencies.get(root.lemma, 0.0)
        tag = f"{root.kind}:{'frequent' if frequency > 1e-5 else 'common' if frequency else 'rare'}"
        for stem, state, sound in stems(root):
            yield from ((stem, root.lemma, tag, "", following) for following in continuations(state, sound))
