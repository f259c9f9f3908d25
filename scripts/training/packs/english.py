"""Writes an English lexicon: WordNet's words in those of their forms that wordfreq has seen.

python english.py WORDNET_FOLDER OUT_FOLDER
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import conllu
import wordfreq

# WordNet lists the forms that double a consonant among the irregular ones.
ENDINGS = {"noun": ["s"], "verb": ["s", "ed", "ing"], "adj": ["er", "est"], "adv": []}


def regular(lemma: str, ending: str) -> str:
    if re.search("[^aeiou]y$", lemma) and ending != "ing":
        return lemma[:-1] + ("ies" if ending == "s" else "i" + ending)
    if ending == "s":
        return lemma + ("es" if re.search("(s|x|z|ch|sh)$", lemma) else "s")
    keeps_e = ending == "ing" and (re.search("[eoy]e$", lemma) or lemma == "be")
    return (lemma if keeps_e else lemma.removesuffix("e")) + ending


def kind(form: str, part_of_speech: str) -> str:
    """The regular ending whose work an irregular form does."""
    usual = {"noun": "s", "verb": "ed", "adj": "er", "adv": "er"}[part_of_speech]
    return next((ending for ending in ENDINGS[part_of_speech] if form.endswith(ending)), usual)


def rows(folder: Path, part_of_speech: str) -> Iterator[tuple[str, str, str]]:
    irregular = defaultdict(list)
    for form, *lemmas in map(str.split, (folder / f"{part_of_speech}.exc").read_text().splitlines()):
        for lemma in lemmas:
            irregular[lemma].append(form)
    for line in (folder / f"index.{part_of_speech}").read_text().splitlines():
        if line.startswith(" "):
            continue
        lemma, _, _, pointers, *rest = line.split()
        # A word is common if any of its senses was met in WordNet's own corpus.
        usage = "common" if int(rest[int(pointers) + 1]) else "rare"
        forms = [(form, kind(form, part_of_speech)) for form in irregular[lemma] if form != lemma]
        if part_of_speech == "noun" and lemma.endswith("man"):
            forms.append((lemma[:-3] + "men", "s"))
        if part_of_speech == "verb" and lemma.endswith("o"):
            forms.append((lemma + "es", "s"))
        doubles = any(form.startswith(lemma + lemma[-1]) for form, _ in forms)
        endings = [
            own for own in ENDINGS[part_of_speech] if len(lemma) > 1 and (own == "s" or not doubles or lemma[-1] == "l")
        ]
        forms += [(regular(lemma, ending), ending) for ending in endings]
        yield from ((form, lemma, f"{part_of_speech}:{ending}:{usage}") for form, ending in [(lemma, "base"), *forms])


def main() -> None:
    folder, out = map(Path, sys.argv[1:])
    seen = wordfreq.get_frequency_dict("en", "large")
    every = (row for part_of_speech in ENDINGS for row in rows(folder, part_of_speech))
    conllu.write_lexicon(
        out / "lexicon.tsv", "form lemma tag", (row for row in every if row[0] in seen and row[0].isalpha())
    )


if __name__ == "__main__":
    main()
