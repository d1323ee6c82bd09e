//! The files of the page, which are part of the binary.

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    "index.html",
    "icon.svg",
    "style.css",
    "form.css",
    "board.css",
    "lesson.css",
    "address.js",
    "answer.js",
    "api.js",
    "board.js",
    "cards.js",
    "check.js",
    "code.js",
    "dom.js",
    "earlier.js",
    "editor.js",
    "fields.js",
    "finder.js",
    "form.js",
    "kept.js",
    "late.js",
    "lesson.js",
    "main.js",
    "match.js",
    "methods.js",
    "mistake.js",
    "pattern.js",
    "pieces.js",
    "play.js",
    "proofs.js",
    "scrolling.js",
    "shelf.js",
    "state.js",
    "strip.js",
    "transport.js",
    "words.js",
];

/// The media type and the content of the page's file `name`.
pub fn asset(name: &str) -> Option<(&'static str, &'static str)> {
    let (_, content) = FILES.iter().find(|(file, _)| *file == name)?;
    let media_type = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((media_type, content))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_of_the_page_is_embedded() {
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap() {
            let name = file.unwrap().file_name().into_string().unwrap();
            assert!(super::asset(&name).is_some(), "{name}");
        }
    }
}
