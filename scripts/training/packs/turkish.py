"""Writes the Turkish lexicon of stems and suffixes, and brings treebanks to one set of conventions.

    python turkish.py OUT_FOLDER ZEMBEREK_FOLDER KENET_AND_PENN BOUN

Kenet and Penn tag a participle, a verbal noun or a converb by its use, and cut every derivation off a lemma. They are
changed to follow BOUN and the dictionaries in both. In all three a verb's lemma becomes its infinitive.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import conllu
import turkish_stems
import turkish_suffixes
import wordfreq
from conllu import Token
from turkish_stems import lowered

CASES = {"Acc", "Dat", "Loc", "Abl", "Gen", "Ins", "Equ"}
NON_FINITE = {"Part", "Vnoun", "Conv"}
PERSONAL_PRONOUNS = {"ben": "Sing", "sen": "Sing", "biz": "Plur", "siz": "Plur"}
IRREGULAR_CASES = {"bana": "Dat", "sana": "Dat", "benim": "Gen", "bizim": "Gen", "onunla": "Ins", "bununla": "Ins"}


class Reading(NamedTuple):
    lemma: str
    kind: str
    suffixes: tuple[str, ...]


class Analyser:
    def __init__(self, rows: list[tuple[str, ...]]) -> None:
        self.morphs = defaultdict(list)
        for form, lemma, tag, own_class, following in rows:
            self.morphs[form, own_class].append((lemma, tag.split(":")[0], following))

    def chains(self, rest: str, own_class: str) -> Iterator[tuple[tuple[str, str], ...]]:
        for end in range(1, len(rest) + 1):
            for lemma, tag, following in self.morphs.get((rest[:end], own_class), []):
                if end == len(rest):
                    yield from [((lemma, tag),)] * (not following)
                elif following:
                    yield from (((lemma, tag), *chain) for chain in self.chains(rest[end:], following))

    def readings(self, form: str) -> list[Reading]:
        """Those with the fewest suffixes come first."""
        chains = self.chains(lowered(form), "")
        found = {Reading(*stem, tuple(tag for _, tag in suffixes)) for stem, *suffixes in chains}
        return sorted(found, key=lambda own: (len(own.suffixes), -len(own.lemma), own))


def with_infinitive(token: Token, readings: list[Reading]) -> Token:
    lemma = lowered(token.lemma)
    verbs = [own.lemma for own in readings if own.kind == "Verb" and own.lemma[:-3] == lemma]
    is_other_word = any(own.kind != "Verb" and own.lemma == lemma for own in readings)
    is_verb = token.upos in ("VERB", "AUX") and (lemma != "var" or not is_other_word)
    if verbs and (is_verb or not is_other_word):
        token.lemma = verbs[0]
    return token


def of_boun(token: Token, readings: list[Reading]) -> Token:
    """A lemma that is no reading of its form, such as `kad` for `kadının`, is left blank."""
    token = with_infinitive(token, readings)
    if (
        token.upos in ("NOUN", "ADJ", "VERB")
        and readings
        and all(own.lemma != lowered(token.lemma) for own in readings)
    ):
        token.lemma = "_"
    return token


def is_case_form(reading: Reading) -> bool:
    *before, case = reading.suffixes or ("",)
    is_place = reading.lemma in ("bu", "şu", "o", "bura", "şura", "ora", "nere")
    return case in ("Dat", "Loc", "Abl", "Ins") and (
        before == [] if is_place else before == ["Poss3"] and reading.kind == "Noun"
    )


def harmonised(token: Token, readings: list[Reading]) -> Token:
    lemma, form = lowered(token.lemma), lowered(token.form)
    # The treebank's lemma is the root, and so tells which of a form's readings is meant.
    meant = [own for own in readings if own.lemma.startswith(lemma) and own.kind != "Name"]
    verbs = [own for own in meant if own.kind == "Verb" and own.lemma != "değil"]
    others = [own for own in meant if own not in verbs]
    # Dictionaries list a causative as a verb of its own, and a passive under its active.
    verbs.sort(key=lambda own: own.lemma[:-3] != lemma or "Cau" in own.suffixes)
    # The progressive hides a stem's last vowel, and Kenet then often has the rarer of two verbs: `bilemek` for `biliyor`.
    if progressives := [own for own in readings if own.kind == "Verb" and own.suffixes[:1] == ("Prog",)]:
        verbs.insert(0, max(progressives, key=lambda own: wordfreq.word_frequency(own.lemma, "tr")))
    # Kenet has adverbs such as `içinde` and `burada`, which are case forms of a noun or a pronoun.
    inflected = [own for own in readings if is_case_form(own) and token.upos in ("ADV", "ADP")]
    if inflected:
        token.lemma, token.upos = inflected[0].lemma, "NOUN" if "Poss3" in inflected[0].suffixes else "PRON"
        token.features = {"Case": inflected[0].suffixes[-1], "Number": "Sing"}
        if token.upos == "NOUN":
            token.features |= {"Number[psor]": "Sing", "Person": "3", "Person[psor]": "3"}
    elif lemma in PERSONAL_PRONOUNS or token.upos == "PRON":
        suffixes = set(min(meant, key=lambda own: own.kind != "Pron").suffixes if meant else [])
        case = IRREGULAR_CASES.get(form) or min(suffixes & CASES, default="Nom")
        number = PERSONAL_PRONOUNS.get(lemma, "Plur" if "lar" in form or "ler" in form else "Sing")
        token.upos, token.features = "PRON", {"Case": case, "Number": number}
    elif token.upos == "PROPN":
        token.features["Person"] = "3"
    elif token.upos == "VERB" and verbs and not (lemma == "var" and others):
        token.lemma = verbs[0].lemma
    elif token.upos == "VERB" and others:
        token.lemma, token.upos = others[0].lemma, "ADJ" if others[0].kind == "Adj" else "NOUN"
        case = min(set(others[0].suffixes) & CASES, default="Nom")
        token.features = {"Case": case, "Number": "Sing", "Person": "3"} if token.upos == "NOUN" else {}
    elif token.upos in ("NOUN", "ADJ", "ADV"):
        verbal = [own for own in verbs if set(own.suffixes) & (NON_FINITE | {"CopConv"})]
        others.sort(key=lambda own: own.lemma != lemma)
        # A verbal noun that the dictionary lists is a noun, but a participle is always a form of its verb.
        if others and (not verbal or others[0].lemma == lemma or "Part" not in verbal[0].suffixes):
            token.lemma = others[0].lemma
        elif verbal:
            verb_form = min(set(verbal[0].suffixes) & NON_FINITE, default="Conv")
            token.lemma, token.upos = verbal[0].lemma, "VERB"
            token.features["VerbForm"] = verb_form
        elif form.split("'")[0] != lemma:
            token.lemma = "_"
    return with_infinitive(token, readings)


def main() -> None:
    out, roots, others, boun = map(Path, sys.argv[1:])
    rows = list(turkish_stems.rows(roots, wordfreq.get_frequency_dict("tr")))
    rows += turkish_suffixes.rows({row[4] for row in rows})
    conllu.write_lexicon(out / "lexicon.tsv", "form lemma tag class next", rows)
    analyser = Analyser(rows)
    for path, change in [(others, harmonised), (boun, of_boun)]:
        sentences = ([change(token, analyser.readings(token.form)) for token in own] for own in conllu.read(path))
        conllu.write(out / path.stem, sentences)


if __name__ == "__main__":
    main()
