#!/usr/bin/env bash
# Makes the built-in packs and general lists. dictionaries/README.md names the data and the tools.
# Usage: scripts/training/packs/make.sh DATA [en de tr]
# With LEAVE_OUT_DEV=FOLDER, the development sets are left out, and the packs go into that folder, to be scored on them.
set -euo pipefail
freqdict=${FREQDICT:-target/release/freqdict} python=${PYTHON:-python} data=$1 recipes=$(dirname "$0")
scratch=${SCRATCH:-$(mktemp -d)}
[ -n "${SCRATCH:-}" ] || trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{en,de,tr}
tar -xf "$data/languages/lexicons.tar.xz" -C "$scratch"

# Trains the pack of LANG on a development set, a training set, and further arguments.
train() {
    local lang=$1 treebanks=("${@:2}") out=dictionaries/$1/$1.pack
    if [ -n "${LEAVE_OUT_DEV:-}" ]; then
        treebanks=("${@:3}") out=$LEAVE_OUT_DEV/$lang.pack
        [ "${treebanks[0]}" != --auxiliary ] || treebanks=("${@:4}")
    fi
    "$freqdict" train "${treebanks[@]}" --lang "$lang" --lexicon "$scratch/$lang/lexicon.tsv" \
        --credits "dictionaries/$lang/credits.txt" --out "$out"
}

en() {
    "$python" "$recipes/english.py" /usr/share/wordnet "$scratch/en"
    train en "$data"/languages/en-{dev,train}.conllu.xz --text "$data/languages/en-novels.tar.xz"
}

de() {
    java -cp "$(printf '/usr/share/java/morfologik-%s.jar:' polish stemming fsa)" "$recipes/../Dump.java" \
        "$scratch/de/german.dict" >"$scratch/de/dump.tsv"
    "$python" "$recipes/general_lists.py" dictionaries "$scratch/de/dump.tsv"
    tar -xf "$data/languages/de-novels.tar.xz" -C "$scratch/de"
    tar -xf "$data/training/more-pages.tar.xz" -C "$scratch/de"
    "$freqdict" -q extract "$scratch/de/pages" --format jsonl >"$scratch/de/pages.jsonl"
    "$python" "$recipes/german.py" "$scratch"/de{,/dump.tsv,/novels,/pages.jsonl} "$data"/languages/de-{dev,train}.conllu.xz
    train de "$scratch"/de/de-{dev,train}.conllu --auxiliary "$scratch/de/auxiliary.conllu" \
        --text "$scratch/de/novels" --text "$scratch/de/web.txt"
}

tr() {
    "$python" "$recipes/turkish.py" "$scratch"/tr{,} "$data"/languages/tr-{train,dev}.conllu.xz
    train tr "$scratch/tr/tr-dev.conllu" --auxiliary "$scratch/tr/tr-train.conllu" --grammar dictionaries/tr/grammar.txt
}

shift
[ $# -gt 0 ] || set -- en de tr
for lang; do "$lang"; done
