"""Writes the German lexicon, brings treebanks to one set of conventions, and has spaCy tag plain text by the same.

python german.py OUT_FOLDER LEXICON.tsv NOVELS_FOLDER PAGES.jsonl TREEBANK...
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import conllu
import spacy
import wordfreq
from conllu import Token

Lexicon = dict[str, set[tuple[str, str]]]

NOVEL_WORDS = 500_000
FEATURES = {"Case", "Definite", "Degree", "Gender", "Mood", "Number", "NumType", "Person", "Polarity", "Poss", "Reflex"}
FEATURES |= {"PronType", "Tense", "VerbForm"}
# The XPOS of PUD and of STTS tell what PUD's features leave out.
VERB_FORMS = {
    "VBC": "Fin",
    "VB": "Inf",
    "VBN": "Part",
    "FIN": "Fin",
    "IMP": "Fin",
    "INF": "Inf",
    "IZU": "Inf",
    "PP": "Part",
}
# Where spaCy's UPOS departs from that of Universal Dependencies, by the STTS tag.
UPOS_OF_STTS = {
    "ADJD": "ADJ",
    "PPOSAT": "DET",
    "PIAT": "DET",
    "PWAV": "ADV",
    "PROAV": "ADV",
    "PTKANT": "INTJ",
    "PTKA": "ADV",
}
PREPOSITIONS = {"ab", "an", "auf", "aus", "bei", "durch", "ein", "mit", "nach", "über", "um", "unter", "vor", "zu"}
KINDS = {"NOUN": ("SUB",), "VERB": ("VER",), "ADJ": ("ADJ", "PA1", "PA2"), "PROPN": ("EIG",), "ADV": ("ADV",)}
KINDS["AUX"] = KINDS["VERB"]
# The lemmas that Universal Dependencies gives to words which the lexicon treats otherwise, or lacks.
ENDINGS = ["", "e", "em", "en", "er", "es"]
OWN_LEMMAS = {
    stem + end: stem + "er" for stem in ["dies", "jen", "welch", "solch", "manch", "ander"] for end in ENDINGS
}
OWN_LEMMAS |= {stem + end: stem for stem in ["dein", "unser", "kein"] for end in ENDINGS}
OWN_LEMMAS |= {"andr" + end: "anderer" for end in ENDINGS[1:]} | {"andern": "anderer", "anderm": "anderer"}
OWN_LEMMAS |= {"eur" + end: "euer" for end in ENDINGS[1:]} | {
    "dir": "du",
    "dich": "du",
    "euch": "ihr",
    "ward": "werden",
}
# The spellings that the reform of 1901 gave up.
OLD_SPELLINGS = [("th", "t"), ("ir(?=t|en|e$|ung)", "ier"), ("ieb(?=t|st|$)", "ib"), ("ey", "ei"), ("niß", "nis")]
OLD_SPELLINGS += [
    ("c(?=[eiä])", "z"),
    ("c(?![hk])", "k"),
    ("^ue", "ü"),
    ("^ae", "ä"),
    ("^oe", "ö"),
    ("dt", "t"),
    ("aa", "a"),
]


def lexicon_rows(dump: Path) -> Lexicon:
    """Each form's lemmas and tags. A tag keeps only what the tagger is to learn, and an adjective's only its degree,
    since its ending tells the rest."""
    rows = defaultdict(set)
    for form, lemma, tag in (line.split("\t") for line in dump.read_text().splitlines()):
        kind, *values = tag.split(":")
        if kind in ("ADJ", "PA1", "PA2"):
            values = [value for value in values if value in ("PRD", "GRU", "KOM", "SUP")]
        elif kind == "EIG":
            values = [value for value in values if value not in ("ART", "NOA", "NOM", "DAT", "AKK")]
        values = [value for value in values if value not in ("SFT", "NON")]
        # `da sein` has been two words since 1996.
        if kind != "VER" or lemma == "sein" or not lemma.endswith("sein"):
            rows[form.lower()].add((lemma.lower(), ":".join([kind, *values])))
    rows["ward"] = rows["wurde"]
    for form, lemma in OWN_LEMMAS.items():
        rows[form] = {(lemma, tag) for _, tag in rows[form] or {("", "PRO")}}
    # The Swiss write ss for ß.
    for form in [form for form in rows if "ß" in form]:
        rows.setdefault(form.replace("ß", "ss"), rows[form])
    # `Arme` is far more often arms than a poor woman.
    for form, own in rows.items():
        if any(lemma != form and tag.startswith("SUB") and not tag.endswith(":ADJ") for lemma, tag in own):
            rows[form] = {(lemma, tag) for lemma, tag in own if not (tag.startswith("SUB") and tag.endswith(":ADJ"))}
    return rows


def add_old_spellings(rows: Lexicon, paragraphs: Iterable[str]) -> None:
    words = {word for text in paragraphs for word in re.findall(r"[^\W\d_]+(?:'s\b)?", text.lower().replace("’", "'"))}
    for form in sorted(word for word in words - rows.keys() if len(word) > 3):
        # In `ist's`, the pronoun leans on the word before it.
        spellings = [form.removesuffix("'s")]
        for old, new in OLD_SPELLINGS:
            spellings += [modern for own in spellings if (modern := re.sub(old, new, own)) != own]
        # `hätt` has lost its last vowel.
        spellings += [form + "e"] * any(tag.startswith("VER") for _, tag in rows.get(form + "e", ()))
        if modern_form := next((own for own in spellings if own in rows), None):
            rows[form] = rows[modern_form]


def harmonised(token: Token, rows: Lexicon, verbs: Counter[str]) -> Token:
    # A program gave GSD its lemmas, so they stay only where the lexicon does not contradict them.
    listed = listed_lemmas(token.form.lower(), token.upos, rows)
    if not token.lemma or token.form.lower() in OWN_LEMMAS or (listed and token.lemma.lower() not in listed):
        token.lemma = sure_lemma(token, rows, verbs)
    token.features = {name: value for name, value in token.features.items() if name in FEATURES and token.upos != "ADP"}
    verb_form = VERB_FORMS.get(token.xpos) or VERB_FORMS.get(token.xpos[2:])
    if token.upos in ("VERB", "AUX") and verb_form:
        token.features = {**(token.features if verb_form == "Fin" else {}), "VerbForm": verb_form}
    if token.relation == "compound:prt" or token.xpos == "PTKVZ":
        token.features = {"PartType": "Vbp"}
    if token.upos == "ADV":
        token.features.pop("Degree", None)
    return token


def listed_lemmas(form: str, upos: str, rows: Lexicon) -> set[str]:
    return {lemma for lemma, tag in rows.get(form, ()) if tag.startswith(KINDS.get(upos, ()))}


def verb_frequencies(rows: Lexicon) -> Counter[str]:
    """How common each verb is, by the forms that can be nothing else."""
    frequencies = Counter[str]()
    for form, own in rows.items():
        if len({lemma for lemma, _ in own}) == 1 and all(tag.startswith("VER") for _, tag in own):
            frequencies[min(own)[0]] += round(1e9 * wordfreq.word_frequency(form, "de"))
    return frequencies


def sure_lemma(token: Token, rows: Lexicon, verbs: Counter[str]) -> str:
    """The lemma of the form, or of a compound noun's last part, if its tag leaves one or it is by far the commonest verb."""
    form, number = token.form.lower(), {"Sing": "SIN", "Plur": "PLU"}.get(token.features.get("Number", ""), "")
    if form in OWN_LEMMAS:
        return OWN_LEMMAS[form]
    for start in [0, *range(3, len(form) - 3)] if token.upos == "NOUN" else [0]:
        if form[start:] in rows and form.isalpha():
            lemmas = listed_lemmas(form[start:], token.upos, rows)
            if token.upos == "NOUN" and len(lemmas) > 1:
                lemmas = {lemma for lemma, tag in rows[form[start:]] if tag.startswith("SUB") and number in tag}
            elif token.upos in ("VERB", "AUX"):
                lemmas = {lemma for lemma in lemmas if 5 * verbs[lemma] >= max(verbs[other] for other in lemmas)}
            return form[:start] + lemmas.pop() if len(lemmas) == 1 else "_"
    return form if token.upos == "PROPN" and form.isalpha() and not form.endswith(("s", "n")) else "_"


def tagged(paragraphs: list[str], rows: Lexicon, verbs: Counter[str]) -> Iterator[list[Token]]:
    """The lemmas are the lexicon's, which are better than spaCy's."""
    model = spacy.load("de_core_news_lg", exclude=["parser", "ner", "lemmatizer"])
    model.enable_pipe("senter")
    for document in model.pipe(paragraphs):
        for sentence in document.sents:
            tokens = []
            for number, own in enumerate((own for own in sentence if not own.is_space), 1):
                upos = UPOS_OF_STTS.get(own.tag_, own.pos_)
                if own.tag_ == "PTKVZ":
                    upos = "ADP" if own.lower_ in PREPOSITIONS else "ADV"
                elif OWN_LEMMAS.get(own.lower_) == "anderer":
                    upos = "DET"
                remarks = "_" if own.whitespace_ else "SpaceAfter=No"
                features = conllu.features_of(str(own.morph))
                tokens.append(
                    harmonised(Token(str(number), own.text, "", upos, own.tag_, features, "_", remarks), rows, verbs)
                )
            yield tokens


def sample(paragraphs: list[str], words: int) -> Iterator[str]:
    for paragraph in random.Random(1).sample(paragraphs, len(paragraphs)):
        if (words := words - len(paragraph.split())) < 0:
            return
        yield paragraph


def main() -> None:
    out, dump, novels_folder, pages_file, *treebanks = map(Path, sys.argv[1:])
    novels = [line for path in sorted(novels_folder.glob("*.txt")) for line in path.read_text().splitlines() if line]
    pages = (json.loads(line) for line in pages_file.read_text().splitlines())
    web = sorted(
        {line for page in pages if page["lang"] == "de" for line in page["text"].splitlines() if len(line) > 40}
    )
    rows = lexicon_rows(dump)
    add_old_spellings(rows, novels)
    conllu.write_lexicon(
        out / "lexicon.tsv", "form lemma tag", ((form, *row) for form, own in rows.items() for row in own)
    )
    verbs = verb_frequencies(rows)
    for path in treebanks:
        conllu.write(
            out / path.stem, ([harmonised(token, rows, verbs) for token in sentence] for sentence in conllu.read(path))
        )
    (out / "web.txt").write_text("\n\n".join(web))
    conllu.write(out / "auxiliary.conllu", tagged([*web, *sample(novels, NOVEL_WORDS)], rows, verbs))


if __name__ == "__main__":
    main()
