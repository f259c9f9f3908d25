//! The JSON API against its own OpenAPI description, and what it must refuse.

use serde_json::Value;

use crate::client::Client;
use crate::support::{Desk, own_word, prose};

fn served() -> (Desk, Client) {
    let desk = Desk::new();
    let row = |seed| {
        serde_json::json!({"id": format!("r{seed}"), "text": (prose(seed) + " ").repeat(20), "year": 2000 + seed})
            .to_string()
    };
    desk.write("rows.jsonl", Vec::from_iter((0..6).map(row)).join("\n"));
    desk.ok("build rows.jsonl --dedup none");
    let client = Client::start(&desk, "");
    (desk, client)
}

#[test]
fn every_described_route_takes_every_described_parameter() {
    let (_desk, client) = served();
    let description = client.api("openapi.json");
    let routes = description["paths"].as_object().unwrap();
    assert_eq!(routes.len(), 18);
    for (path, route) in routes {
        let parameters = route["get"]["parameters"].as_array().unwrap();
        // An empty value is no value, but an empty switch is on.
        let pair = |parameter: &Value| {
            let value = match &parameter["schema"]["type"] {
                _ if parameter["required"] == true => {
                    if path.ends_with("similar") {
                        "r1"
                    } else {
                        "dom"
                    }
                }
                kind if kind == "boolean" => "false",
                _ => "",
            };
            format!("{}={value}", parameter["name"].as_str().unwrap())
        };
        let query = Vec::from_iter(parameters.iter().map(pair)).join("&");
        let reply = client.api(&format!("{}?{query}&mistyped=1", path.trim_start_matches("/api/v1/")));
        let ignored =
            reply["notes"].as_array().unwrap().iter().filter(|note| note.as_str().unwrap().contains("was ignored"));
        assert_eq!(Vec::from_iter(ignored), [r#"There is no parameter "mistyped" here; it was ignored."#], "{path}");
    }
    let described = |schema: &str| description["components"]["schemas"][schema]["properties"].as_object().unwrap();
    for (path, schema) in
        [("top", "Entry"), ("search?q=dom", "Hit"), ("kwic?q=dom", "KwicLine"), ("compare", "Comparison")]
    {
        let row = &client.api(path)["rows"][0];
        assert!(row.as_object().unwrap().keys().all(|field| described(schema).contains_key(field)), "{path}");
    }
}

#[test]
fn the_newer_routes_give_the_rows_of_their_commands() {
    let (desk, client) = served();
    for (path, command) in [
        ("matrix?n=5&unit=lemma", "matrix -n 5 --unit lemma"),
        ("similar?q=r1&n=3", "similar r1 -n 3"),
        ("compare?list=sfjp-2001&list=pl-general", "compare sfjp-2001 pl-general --no-report"),
        ("top?subject=pl-general&n=3", "top --subject pl-general -n 3"),
        ("collocations?q=dom&measure=mi&collocate_pos=verb&n=20", "collocations dom --sort mi --pos verb"),
    ] {
        assert_eq!(client.api(path)["rows"], Value::from(desk.rows(command)), "{path}");
    }
    let covered = &client.api(&format!("coverage?text={}+trzmiel", own_word(1)))["rows"][0];
    assert_eq!((&covered["words"], &covered["covered"], &covered["url"]), (&2.into(), &1.into(), &Value::Null));
}

#[test]
fn an_address_can_name_no_file_and_no_peer() {
    let (desk, client) = served();
    desk.write("secret.txt", "tajemnica");
    let (secret, out) = (desk.path("secret.txt"), desk.path("out.csv"));
    let (secret, out) = (secret.to_str().unwrap(), out.to_str().unwrap());
    let listed = client.get(&format!("/api/v1/top?only_words={secret}")).body;
    assert!(listed.contains("rows") && !listed.contains("tajemnica"));
    for path in ["top?subject", "compare?list", "keywords?against_list", "coverage?text=dom&subject"] {
        assert_eq!(client.get(&format!("/api/v1/{path}={secret}")).status, 404, "{path}");
    }
    for (path, value) in [
        ("kwic?q=dom&out", out),
        ("compare?report", out),
        ("trends?figure", out),
        ("sketch?q=dom&grammar", secret),
        ("search?q=dom&synonyms", secret),
        ("coverage?text=dom&inputs", secret),
        ("keywords?against_corpus", secret),
        ("search?q=dom&peer", "http://127.0.0.1:9/"),
    ] {
        let name = path.rsplit(['?', '&']).next().unwrap();
        assert!(
            client.api(&format!("{path}={value}"))["notes"].to_string().contains(&format!(r#"\"{name}\" here"#)),
            "{path}"
        );
    }
    assert!(!desk.path("out.csv").exists());
    for request in ["export?file=out.csv", "build", "extract", "set_fields"] {
        assert_eq!(client.get(&format!("/api/v1/{request}")).status, 404);
    }
}
