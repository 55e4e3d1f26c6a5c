//! What an element's tag, role, class and id say of its part in the page. These are hints, which text can outweigh.

use scraper::node::Element;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    None,
    /// Says that it is the body of an article.
    Body,
    /// Says that it is the main part of the page.
    Main,
    /// Readers' comments, which are the content only of a discussion.
    Comments,
    /// Named like something that surrounds content: a sidebar, a byline, a share bar.
    Furniture,
    /// Navigation by its tag or role, or not shown at all.
    Chrome,
}

/// The value of an attribute. `Element::attr` interns the name on every call, which is far slower.
pub(super) fn attribute<'a>(element: &'a Element, name: &str) -> Option<&'a str> {
    element.attrs.iter().find(|(key, _)| &*key.local == name).map(|(_, value)| &**value)
}

/// Whether nothing in `element` is text for reading. Struck-out text counts, since its author has withdrawn it.
pub(super) fn is_textless(element: &Element) -> bool {
    matches!(
        element.name(),
        "annotation"
            | "annotation-xml"
            | "audio"
            | "button"
            | "canvas"
            | "datalist"
            | "del"
            | "head"
            | "iframe"
            | "img"
            | "input"
            | "link"
            | "map"
            | "meta"
            | "noembed"
            | "noframes"
            | "object"
            | "rp"
            | "rt"
            | "s"
            | "script"
            | "select"
            | "strike"
            | "style"
            | "svg"
            | "template"
            | "textarea"
            | "title"
            | "video"
    )
}

/// Whether an inline element is unseen, or a control such as a heading's permalink.
pub(super) fn is_inline_noise(element: &Element) -> bool {
    let is_control = |class: &str| {
        matches!(class, "headerlink" | "hash-link" | "id_link" | "mw-editsection" | "linenos" | "lineno" | "katex-html")
            || class.starts_with("material-icons")
            || class.starts_with("material-symbols")
    };
    is_hidden(element) || attribute(element, "class").is_some_and(|all| all.split_ascii_whitespace().any(is_control))
}

fn is_hidden(element: &Element) -> bool {
    element.attrs.iter().any(|(key, value)| match &*key.local {
        "hidden" => &**value != "until-found",
        "style" => value.split(';').filter_map(|rule| rule.split_once(':')).any(|(property, value)| {
            matches!(
                (property.trim(), value.split_whitespace().next()),
                ("display", Some("none")) | ("visibility", Some("hidden"))
            )
        }),
        "class" => value.split_ascii_whitespace().any(|class| {
            matches!(
                class,
                "sr-only" | "visually-hidden" | "visuallyhidden" | "screen-reader-text" | "element-invisible"
            )
        }),
        _ => false,
    })
}

pub(super) fn of(element: &Element) -> Label {
    let role = attribute(element, "role").unwrap_or_default();
    match (element.name(), role) {
        ("html" | "body", _) => return Label::None,
        ("nav" | "dialog" | "menu", _) => return Label::Chrome,
        (_, "navigation" | "menu" | "menubar" | "dialog" | "alertdialog" | "search" | "banner" | "contentinfo") => {
            return Label::Chrome;
        }
        _ if is_hidden(element) => return Label::Chrome,
        ("main", _) | (_, "main") => return Label::Main,
        (_, "note" | "doc-footnote") => return Label::None,
        ("aside" | "footer" | "figcaption" | "form" | "label" | "noscript", _) | (_, "complementary") => {
            return Label::Furniture;
        }
        _ if attribute(element, "itemprop") == Some("articleBody") => return Label::Body,
        _ => {}
    }
    // The id of a heading or section is made from its words, and the classes in code are a highlighter's.
    let is_text = matches!(element.name(), "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "section" | "dt" | "a" | "tr");
    let classes = attribute(element, "class").unwrap_or_default();
    let id =
        attribute(element, "id").filter(|_| !is_text && !classes.starts_with("sect") && !classes.starts_with("ref"));
    let mut label = Label::None;
    for name in classes.split_ascii_whitespace().chain(id) {
        match by_name(name) {
            Label::Body => return Label::Body,
            Label::None => {}
            _ if label == Label::Comments => {}
            named => label = named,
        }
    }
    label
}

/// The label that one class or id suggests.
fn by_name(name: &str) -> Label {
    let words = words(name);
    let words: Vec<_> = words.split_ascii_whitespace().collect();
    match words.as_slice() {
        // These describe a state, a topic or a style, and not the element.
        ["has" | "no" | "with" | "is" | "tag" | "category" | "topic" | "type" | "format" | "hljs", _, ..] => {
            Label::None
        }
        _ if name.contains([':', '[']) => Label::None,
        _ if words.iter().any(|word| matches!(*word, "comment" | "comments" | "disqus" | "respond")) => Label::Comments,
        ["elementor", "widget", ..] => Label::None,
        _ if words.iter().any(|word| is_furniture(word)) => Label::Furniture,
        [.., "article" | "entry" | "post" | "story" | "blog" | "markdown", "body" | "content" | "text"] => Label::Body,
        _ => Label::None,
    }
}

fn is_furniture(word: &str) -> bool {
    const STEMS: &[&str] = &[
        "advert",
        "breadcrumb",
        "byline",
        "caption",
        "cookie",
        "footer",
        "newsletter",
        "outbrain",
        "paginat",
        "popup",
        "recommend",
        "related",
        "share",
        "sharing",
        "sidebar",
        "social",
        "sponsor",
        "subscri",
        "taboola",
    ];
    const WORDS: &[&str] = &[
        "ad",
        "ads",
        "author",
        "bio",
        "consent",
        "copyright",
        "credit",
        "credits",
        "cta",
        "date",
        "disclaimer",
        "gallery",
        "gdpr",
        "login",
        "masthead",
        "menu",
        "meta",
        "modal",
        "nav",
        "navbar",
        "navbox",
        "navfooter",
        "navheader",
        "navigation",
        "nocontent",
        "noprint",
        "pager",
        "popular",
        "promo",
        "signup",
        "skip",
        "tagline",
        "tags",
        "timestamp",
        "toc",
        "toolbar",
        "trending",
    ];
    WORDS.contains(&word) || STEMS.iter().any(|stem| word.starts_with(stem))
}

/// `postMeta_top` as `post meta top`.
fn words(name: &str) -> String {
    let mut words = String::with_capacity(name.len() + 4);
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            words.push(' ');
        }
        words.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    words
}
