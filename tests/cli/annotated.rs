//! Corpora that bring their own tokens, lemmas and tags.

use crate::support::{Desk, prose, text};

const CONLLU: &str = "# newdoc id = first
# meta::date = 2020-03
1-2|Kupiłam|_|_|_|_|_|_|_|_
1|Kupiła|kupić|VERB|praet:sg:f:perf|_|0|root|_|_
2|m|być|AUX|aglt:sg:pri:imperf:nwok|_|1|aux|_|_
2.1|sobie|siebie|PRON|siebie:dat|_|_|_|_|_
3|trzmiele|Bombus|NOUN|subst:pl:acc:m2|_|1|obj|_|SpaceAfter=No
4|.|.|PUNCT|interp|_|1|punct|_|_

";
const VERTICAL: &str = "<doc id=\"first\" date=\"2020-03\">
<s>
Kupiła|kupić|praet:sg:f:perf
<g/>
m|być|aglt:sg:pri:imperf:nwok
trzmiele|Bombus|subst:pl:acc:m2
<g/>
.|.|interp
</s>
</doc>
";
const CCL: &str = "<chunkList><chunk><sentence>
<tok><orth>Kupiła</orth><lex disamb='1'><base>kupić</base><ctag>praet:sg:f:perf</ctag></lex></tok><ns/>
<tok><orth>m</orth><lex disamb='1'><base>być</base><ctag>aglt:sg:pri:imperf:nwok</ctag></lex></tok>
<tok><orth>trzmiele</orth><lex><base>trzmiel</base><ctag>subst:pl:nom:m2</ctag></lex>
<lex disamb='1'><base>Bombus:Sm2</base><ctag>subst:pl:acc:m2</ctag></lex></tok><ns/>
<tok><orth>.</orth></tok></sentence></chunk></chunkList>";
const TEI: &str = "<TEI><text><p><s><w lemma='kupić' pos='praet' msd='sg:f:perf' join='right'>Kupiła</w>
<w lemma='być' pos='aglt'>m</w> <w lemma='Bombus' pos='subst:pl:acc:m2'>trz<hi>mie</hi>le</w>.</s></p></text></TEI>";
const ENGLISH: &str = "1|The|the|DET|DT|_|_|_|_|_
2|mice|mouse|NOUN|NNS|Number=Plur|_|_|_|_
3|were|be|AUX|VBD|_|_|_|_|_
4|running|run|VERB|VBG|_|_|_|_|SpaceAfter=No
5|.|.|PUNCT|.|_|_|_|_|_
";

fn tabbed(text: &str) -> String {
    text.replace('|', "\t")
}

/// The text of a file's one document, and then each word with its lemma and its tag.
fn read(name: &str, content: &str, flags: &str) -> String {
    let desk = Desk::new();
    desk.write(name, content);
    let [row] = &desk.rows(&format!("extract {name} --assume-lang pl --words{flags}"))[..] else {
        panic!("{name} is not one document")
    };
    let words = row["words"]
        .as_array()
        .unwrap()
        .iter()
        .map(|word| ["form", "lemma", "tag"].map(|field| text(&word[field])).join("/"));
    format!("{} {}", text(&row["text"]), Vec::from_iter(words).join(" "))
}

#[test]
fn every_format_keeps_its_words_lemmas_and_tags_whatever_its_name_and_line_ends() {
    let (conllu, vertical) = (tabbed(CONLLU), tabbed(VERTICAL));
    let files = [
        ("a.conllu", &*conllu),
        ("a.txt", &conllu),
        ("a.vert", &vertical),
        ("a.xml", &vertical),
        ("a.xml", CCL),
        ("a.xml", TEI),
    ];
    for ((name, content), line_end) in
        files.into_iter().flat_map(|file| ["\n", "\r\n", "\r"].map(|line_end| (file, line_end)))
    {
        let expected = "Kupiłam trzmiele. kupiłam/kupić/praet:sg:f:perf trzmiele/bombus/subst:pl:acc:m2";
        assert_eq!(read(name, &format!("\u{feff}{}", content.replace('\n', line_end)), ""), expected, "{content}");
    }
    assert!(read("a.vert", &vertical, " --retag").contains("trzmiele/trzmiel/"));
}

#[test]
fn columns_in_another_order_are_named_by_the_header_or_the_user_and_else_refused() {
    let tokens = tabbed("Psy|subst:pl:nom:m2|pies-n\nbiegną|fin:pl:ter:imperf|biec-v\n");
    let expected = "Psy biegną psy/pies/subst:pl:nom:m2 biegną/biec/fin:pl:ter:imperf";
    assert_eq!(read("a.vert", &tokens, " --columns word,tag,lempos"), expected);
    assert_eq!(read("a.vrt", &format!("<!-- #vrt positional-attributes: word tag lempos -->\n{tokens}"), ""), expected);
    let desk = Desk::new();
    desk.write("a.vert", &tokens);
    assert!(desk.fails(1, "build a.vert --assume-lang pl").contains("--columns word,tag,lempos"));
    assert!(desk.fails(2, "build a.vert --columns 1,2").contains("word,tag,lemma"));
}

#[test]
fn a_broken_line_is_named_and_what_came_before_it_is_kept() {
    let desk = Desk::new();
    desk.write("a.conllu", tabbed(CONLLU) + "1 Kot kot NOUN _ _ 0 root _ _\n");
    desk.ok("build a.conllu --assume-lang pl");
    assert_eq!(desk.count("trzmiele"), 1);
    assert!(desk.ok("urls --state skipped").contains("line 10 has 1 columns"));
}

#[test]
fn any_language_gets_lemmas_and_keeps_them_through_rebuild_and_merge() {
    let desk = Desk::new();
    desk.write("plain.txt", "Dogs keep barking.");
    desk.write("a.conllu", tabbed(ENGLISH));
    // The text is taken for Dutch, which has stems and no tagger.
    desk.ok("build plain.txt --assume-lang nl");
    assert!(desk.fails(2, "top --pos noun").contains("CoNLL-U"));
    for command in ["build a.conllu --assume-lang nl", "rebuild", "merge corpus --corpus merged", "check"] {
        desk.ok(command);
    }
    for corpus in ["corpus", "merged"] {
        // The plain text's words are their own lemmas, and no longer stems.
        assert_eq!(
            desk.words(&format!("top --unit lemma --corpus {corpus}")),
            "barking, be, dogs, keep, mouse, run, the"
        );
        assert_eq!(desk.words(&format!("top --pos verb --corpus {corpus}")), "running, were");
    }
    assert_eq!(desk.column("kwic mice --unit lemma", "match"), ["mice"]);
    assert_eq!((desk.rows("search mouse").len(), desk.rows("search mice").len()), (1, 1));
    desk.ok("export a2.conllu --source a.conllu");
    assert!(desk.read("a2.conllu").ends_with(&format!("# text = The mice were running.\n{}\n", tabbed(ENGLISH))));
}

#[test]
fn our_own_exports_read_back_as_the_same_corpus() {
    let desk = Desk::with_texts(&[
        &prose(1),
        "Biało-zielony ptak (m.in. <ten> & \"tamten\") kosztował 5,50 zł… Naprawdę?\n\n# Tak_",
    ]);
    for file in ["a.vert", "a.conllu"] {
        desk.ok(&format!("export {file}"));
        desk.ok(&format!("build {file} --assume-lang pl --dedup none --corpus {file}.again"));
        for command in
            ["top --all", "top --all --unit lemma-pos", "top --all --unit tag", "top --all --unit 3gram", "kwic ptak"]
        {
            assert_eq!(desk.rows(&format!("{command} --corpus {file}.again")), desk.rows(command), "{file}: {command}");
        }
    }
}
