"""The suffixes of Turkish, as rows that `freqdict train` chains by their continuation classes.

A class is a state of the word together with its `Sound`, which decides how the next suffix is spelled.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

VOWELS = "aeıioöuüâîû"
HIGH_VOWELS = dict(zip(VOWELS, "ıiıiuüuüıiu", strict=True))
VOICELESS = "çfhkpsşt"

# Each state's suffixes, as `spelling:tag>next state`, and the states whose suffixes it also takes. A is a or e, I is any
# high vowel, D and C are voiceless after a voiceless consonant, K is k or ğ, and a letter in brackets only keeps two vowels
# or two consonants apart.
STATES = {
    "Noun": "lAr:Plur>Plural lArI:Poss3Plur>Third Plural",
    "Plural": "(I)m:Poss1>Case (I)n:Poss2>Case (I)mIz:Poss1Plur>Case (I)nIz:Poss2Plur>Case (s)I:Poss3>Third Case",
    "Case": "(y)I:Acc>End (y)A:Dat>Predicate DA:Loc>Relative DAn:Abl>Predicate (n)In:Gen>Relative (y)lA:Ins>Predicate "
    "CA:Equ>Predicate ':Apostrophe>Noun Predicate",
    "Third": "nI:Acc>End nA:Dat>Predicate ndA:Loc>Relative ndAn:Abl>Predicate nIn:Gen>Relative ylA:Ins>Predicate "
    "ncA:Equ>Predicate ':Apostrophe>Third Predicate",
    "Name": "':Apostrophe>Noun",
    "Relative": "ki:Rel>Third kiler:RelPlur>Case Predicate",
    "Predicate": "(y)DI:CopPast>Past (y)mIş:CopEvid>Person (y)sA:CopCond>Past (y)ken:CopConv>End Person",
    "Person": "(y)Im:1Sing>Assertion sIn:2Sing>Assertion (y)Iz:1Plur>Assertion sInIz:2Plur>Assertion Assertion",
    "Assertion": "DIr:Cop>End DIrlAr:CopPlur>End",
    "Past": "m:1Sing>End n:2Sing>End k:1Plur>End nIz:2Plur>End lAr:3Plur>Tense (y)DI:CopPast>Past (y)sA:CopCond>Past",
    "Tense": "lAr:3Plur>Predicate CAsInA:Conv>End Predicate",
    "Verb": "DIr:Cau>Verb t:Cau>Verb Il:Pass>Verb (I)n:Pass>Verb (y)Iver:Rapid>Verb (y)AmA:NegPot>Negative mA:Neg>Negative "
    "mIyor:NegProg>Tense (y)AmIyor:NegProg>Tense (A)r:Aor>Tense Ir:Aor>Tense Progressive Inflection",
    "Progressive": "Iyor:Prog>Tense",
    "Negative": "z:Aor>Tense m:1Sing>End yIz:1Plur>End Inflection",
    "Inflection": "(y)Abil:Pot>Verb DI:Past>Past mIş:Evid>Tense mIş:Part>Noun (y)AcAK:Fut>Tense (y)AcAK:Part>Noun "
    "mAktA:Prog>Tense mAlI:Nec>Tense sA:Cond>Past (y)A:Opt>Person (y)AlIm:Opt>End sIn:Imp>End sInlAr:Imp>End "
    "(y)In:Imp>End (y)InIz:Imp>End mAK:Vnoun>Case mA:Vnoun>Noun (y)Iş:Vnoun>Noun DIK:Part>Noun (y)An:Part>Noun "
    "(y)Ip:Conv>End (y)ArAk:Conv>End (y)IncA:Conv>End mAdAn:Conv>End DIkçA:Conv>End (y)AlI:Conv>End mAksIzIn:Conv>End",
    "End": "",
}


class Sound(NamedTuple):
    """How a word so far ends."""

    high_vowel: str
    # One of `vowel`, `voiced` and `voiceless`.
    last: str
    # `vowel` or `consonant`, if this spelling of the stem stands only before one.
    before: str = ""


def sound_of(text: str, high_vowel: str = "i", before: str = "") -> Sound:
    high_vowel = next((HIGH_VOWELS[letter] for letter in reversed(text) if letter in VOWELS), high_vowel)
    return Sound(
        high_vowel, "vowel" if text[-1] in VOWELS else "voiceless" if text[-1] in VOICELESS else "voiced", before
    )


def spellings(suffix: str, sound: Sound) -> Iterator[tuple[str, Sound]]:
    """How a suffix is spelled after this sound, and the sound that it leaves."""
    if suffix == "'":
        if sound.before != "vowel":
            yield suffix, sound._replace(before="")
        return
    suffix = re.sub(r"\((.)\)", lambda buffer: buffer[1] * ((buffer[1] in "AI") != (sound.last == "vowel")), suffix)
    start = "vowel" if suffix[0] in "AI" else "consonant"
    if sound.before not in ("", start) or sound.last == start:
        return
    text = ""
    for letter in suffix:
        now = sound_of(text, sound.high_vowel) if text else sound
        is_voiceless, is_back = now.last == "voiceless", now.high_vowel in "ıu"
        text += {"A": "ea"[is_back], "I": now.high_vowel, "D": "dt"[is_voiceless], "C": "cç"[is_voiceless]}.get(
            letter, letter
        )
    endings = [("k", "consonant"), ("ğ", "vowel")] if text.endswith("K") else [(text[-1], "")]
    for last, before in endings:
        yield text[:-1] + last, sound_of(text[:-1] + last, sound.high_vowel, before)


def suffixes_of(state: str) -> Iterator[list[str]]:
    for entry in STATES[state].split():
        yield from [re.split("[:>]", entry)] if ":" in entry else suffixes_of(entry)


def continuations(state: str, sound: Sound) -> list[str]:
    """The values of `next` for a morph that leads to this state. An empty one ends the word."""
    return [*[""] * (sound.before != "vowel"), *["-".join([state, *sound])] * (state != "End")]


def rows(classes: set[str]) -> Iterator[tuple[str, ...]]:
    """The suffixes of these classes, and of all that they lead to, as form, lemma, tag, class and next."""
    waiting, known = sorted(classes - {""}), classes | {""}
    while waiting:
        name = waiting.pop()
        state, *sound = name.split("-")
        for suffix, tag, next_state in suffixes_of(state):
            for text, left in spellings(suffix, Sound(*sound)):
                for following in continuations(next_state, left):
                    yield text, "", tag, name, following
                    waiting += [following] * (following not in known)
                    known.add(following)
