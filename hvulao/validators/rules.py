"""The rules of `validate`. Their names are stable: baselines and CI settings depend on them."""

from hvulao.validators.findings import Rule, rule_table

_REFIT = "`hvulao repair` fits the other layers to the segmented one"

RULES = rule_table(
    Rule("missing-layer", "error", "A split of a release folder lacks a layer.", "add the file"),
    Rule(
        "encoding",
        "error",
        "A file is not UTF-8, or stops in the middle of a character.",
        "save the file as UTF-8; `hvulao repair` converts UTF-16",
    ),
    Rule("json-syntax", "error", "The tagged file is not valid JSON.", "mend the JSON, or get a whole copy"),
    Rule(
        "json-shape",
        "error",
        "The JSON is not a list of sentences, each a list of objects with a word and a label.",
        'write each token as {"word": "…", "label": "…"}',
    ),
    Rule(
        "columns",
        "error",
        "A line of a CoNLL-U or two-column file has the wrong number of columns.",
        "give the line its columns",
    ),
    Rule("schema", "error", "The tagged layer breaks the schema given as `--schema`.", "mend the data"),
    Rule(
        "unknown-tag",
        "error",
        "A tag is absent, or not in the tagset.",
        "choose a tag from the tagset, or name another corpus's tags with --tagset",
    ),
    Rule(
        "empty-sentence",
        "error",
        "A line, an entry or a whole file is empty.",
        "supply the text; a blank that stands for no sentence goes with `hvulao repair`",
    ),
    Rule("empty-token", "error", "A tagged word is empty.", "`hvulao repair` removes it"),
    Rule(
        "space-in-token",
        "error",
        "A tagged word holds a space, so the segmented line cannot be its join.",
        "write `_` for the space, or make two tokens",
    ),
    Rule("not-nfc", "error", "Text is not in Unicode's NFC.", "`hvulao repair` normalises it"),
    Rule(
        "zero-width",
        "error",
        "Text holds U+200B, U+200C, U+200D, U+2060, or U+FEFF after the start of the file.",
        "`hvulao repair` removes it",
    ),
    Rule(
        "control-character",
        "error",
        "Text holds a control character, such as a tab, a form feed or U+0085.",
        "`hvulao repair` turns those that are whitespace into spaces, and removes the others",
    ),
    Rule("merged-sentences", "error", "One line or entry holds several sentences of another layer.", _REFIT),
    Rule("split-sentence", "error", "Several lines or entries hold one sentence of another layer.", _REFIT),
    Rule("shifted-break", "error", "Two layers break the same text into sentences at other places.", _REFIT),
    Rule(
        "missing-sentence",
        "error",
        "A layer lacks a sentence, or a run of them, that another has.",
        "add it; `hvulao repair` keeps only the sentences of the segmented layer",
    ),
    Rule(
        "extra-sentence",
        "error",
        "A layer has a sentence, or a run of them, that another lacks.",
        "remove it, or add it to the other layers; `hvulao repair` keeps only those of the segmented layer",
    ),
    Rule(
        "moved-sentence", "error", "A sentence, or a run of them, stands elsewhere in another layer.", _REFIT
    ),
    Rule(
        "not-the-join",
        "error",
        "A segmented line is not the tagged entry's words joined by spaces.",
        "decide which words are right, and make both layers say so",
    ),
    Rule(
        "letters-differ",
        "error",
        "The letters or digits of the tokens are not those of the raw line.",
        "correct one of them, or let the tokens stand with `hvulao repair --raw-from-tokens`",
    ),
    Rule(
        "punctuation-differs",
        "warning",
        "The tokens differ from the raw line only in punctuation or symbols.",
        "correct one of them, or let the tokens stand with `hvulao repair --raw-from-tokens`",
    ),
    Rule(
        "underscore-differs",
        "warning",
        "The tokens differ from the raw line only in `_`, which upstream writes for a space in a name.",
        "nothing is needed: a row's `text` keeps the raw line's space",
    ),
    Rule(
        "spelling-differs",
        "warning",
        "The tokens differ from the raw line only in how ຳ, ໜ or ໝ is spelt.",
        "choose one spelling, or let the tokens stand with `hvulao repair --raw-from-tokens`",
    ),
    Rule(
        "stray-space",
        "warning",
        "A line has a space at one end or an unusual kind of space, or a segmented line has two in a row.",
        "`hvulao repair` tidies it",
    ),
    Rule(
        "duplicate",
        "warning",
        "A sentence repeats an earlier one of its split, spaces aside.",
        "remove it, or filter rows on the flag `duplicate`",
    ),
    Rule(
        "in-both-splits",
        "warning",
        "A sentence of another split is also in train.",
        "remove it from train, or filter rows on the flag `in-both-splits`",
    ),
    Rule("crlf", "warning", "A file ends its lines with CRLF or CR.", "`hvulao repair` writes LF"),
    Rule("bom", "warning", "A file starts with a byte order mark.", "`hvulao repair` removes it"),
    Rule("json-lines", "warning", "A `.json` file holds JSON Lines.", "`hvulao repair` writes one list"),
)
