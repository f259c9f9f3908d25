//! The tricks of typesetting that must not change a PDF's words.

use crate::formats::read;

/// The text of a page in Helvetica.
fn page(content: &str) -> String {
    let file = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
         3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R\
         /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n\
         4 0 obj<</Length {}>>stream\n{content}\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF",
        content.len()
    );
    read("a.pdf", file).remove(0)
}

fn at(size: u32, x: f32, y: f32, shown: &str) -> String {
    format!("BT /F {size} Tf {x} {y} Td {shown} ET ")
}

#[test]
fn text_that_is_drawn_several_times_stands_once() {
    for shift in [0.1, 0.3, 0.7] {
        let copies = [(0.0, 0.0), (shift, 0.0), (0.0, shift), (shift, shift)]
            .map(|(x, y)| at(12, 72.0 + x, 700.0 + y, "(Willa i lilie) Tj"));
        assert_eq!(page(&copies.concat()), "Willa i lilie", "{shift}");
    }
}

#[test]
fn a_spaced_out_word_is_one_word() {
    for shown in [
        "(To jest ) Tj 3 Tc (szara czapla) Tj 0 Tc ( a i w domu.) Tj",
        "[(To)-330(jest)-600(s)-250(z)-250(a)-230(r)-250(a)-700(c)-250(z)-250(a)-250(p)-250(l)-250(a)-600(a)-330(i)-330(w)-330(domu.)] TJ",
        "(To jest szara c z a p l a) Tj 0 -13 Td (a i w domu.) Tj",
    ] {
        assert_eq!(page(&at(11, 72.0, 700.0, shown)), "To jest szara czapla a i w domu.", "{shown}");
    }
    assert_eq!(page(&at(11, 72.0, 700.0, "[(x)-330(y)-330(z)] TJ")), "x y z");
}

#[test]
fn a_drop_cap_opens_the_first_line() {
    let lines = |x, first: &str| at(11, x, 700.0, &format!("14 TL ({first} stoi) Tj (stara czapla) ' (i czeka.) '"));
    let rest = "stoi stara czapla i czeka.";
    assert_eq!(page(&(at(40, 72.0, 672.0, "(T) Tj") + &lines(98.0, "utaj"))), format!("Tutaj {rest}"));
    assert_eq!(page(&(at(28, 72.0, 686.0, "(W) Tj") + &lines(100.0, "wodzie"))), format!("W wodzie {rest}"));
    assert_eq!(page(&(lines(112.0, "ysoko") + &at(40, 72.0, 672.0, "(W) Tj"))), format!("Wysoko {rest}"));
}
