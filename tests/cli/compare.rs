//! `compare`.

use serde_json::json;

use crate::support::Desk;

#[test]
fn the_published_overlaps_come_out() {
    let desk = Desk::new();
    let overlaps = |lists: &str| {
        desk.rows(&format!("compare --no-report --subject {lists}"))
            .iter()
            .map(|row| row["top_overlap"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(overlaps("web-2004 onet-2004 sfjp-2001 poznan-2004"), [23, 15, 14]);
    assert_eq!(overlaps("sfjp-2001 poznan-2004"), [41]);
    assert_eq!(desk.rows("compare --list").len(), 8);
    assert!(!desk.path("reports").exists());
}

#[test]
fn a_list_is_normalised_and_measured() {
    let desk = Desk::new();
    desk.write("a.txt", "się się się nie nie tak");
    desk.ok("build a.txt --assume-lang pl");
    desk.write("ref.csv", "\u{feff}się 2\r\nNie 1\r\nnie 1\r\nSIĘ 1\r\n, 9\r\ntak 1\r\n");
    let row = desk.rows("compare ref.csv --top 2").remove(0);
    for (field, value) in [("entries", 3), ("total", 6), ("shared", 3), ("top_overlap", 2)] {
        assert_eq!(row[field], value, "{field}");
    }
    assert_eq!((&row["spearman"], &row["js_divergence"]), (&json!(1.0), &json!(0.0)));
    assert!((row["rbo"].as_f64().unwrap() - 1.0).abs() < 1e-12);
    assert!(std::fs::read_to_string(desk.path("reports/corpus-vs-ref.html")).unwrap().contains(">się<"));

    desk.write("ranks.txt", "tak\nnie\nsię\n");
    let row = desk.rows("compare ranks.txt").remove(0);
    assert_eq!([&row["total"], &row["js_divergence"], &row["spearman"]], [&json!(null), &json!(null), &json!(-1.0)]);
}

#[test]
fn a_bad_list_is_named_with_its_line_and_its_text_stays_text() {
    let desk = Desk::new();
    desk.write("bad.csv", "word,count\nsię,90\nnie,dużo\ntak,1\n");
    assert!(desk.fails(1, "compare --subject web-2004 bad.csv").contains("bad.csv: line 3"));
    assert!(desk.fails(1, "compare --subject web-2004 missing.csv").contains("--list"));
    desk.write("odd.csv", "word,count\nsię,90\n<script>x</script>,5\n");
    desk.ok("compare --subject web-2004 odd.csv --report r.html");
    let report = std::fs::read_to_string(desk.path("r.html")).unwrap();
    assert!(report.contains("&lt;script&gt;") && !report.contains("<script"));
}
