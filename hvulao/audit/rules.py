"""The rules of `audit`. All are warnings: a person decides. Their names are stable."""

from hvulao.validators.findings import Rule, rule_table


def _rule(name: str, summary: str, help: str) -> Rule:
    return Rule(name, "warning", summary, help)


RULES = rule_table(
    _rule(
        "conflicting-segmentation",
        "A string is segmented in a commoner way elsewhere, between the same two neighbours.",
        "one of the two is almost surely wrong; `hvulao concordance` shows them together",
    ),
    _rule(
        "conflicting-tag",
        "A word has a commoner tag elsewhere, between the same two neighbours.",
        "one of the two is almost surely wrong; `hvulao concordance --group-by tag` shows them together",
    ),
    _rule(
        "contradicting-tag",
        "Punctuation is not tagged PUNCT, a word is, or a number in digits is not tagged NUM.",
        "give the token the tag that its form calls for",
    ),
    _rule("cut-number", "A number, a time or a date is cut apart.", "make it one token"),
    _rule(
        "cut-address", "A URL, an e-mail address, a hashtag or a mention is cut apart.", "make it one token"
    ),
    _rule(
        "cut-latin-run",
        "An unbroken run of Latin letters, digits and hyphens is cut apart.",
        "make it one token",
    ),
    _rule(
        "attached-punctuation",
        "A punctuation mark is part of a word, or a hyphen joins a Lao word to a Latin one.",
        "make each mark a token",
    ),
    _rule(
        "attached-unit",
        "A unit, a classifier or another word is joined to a number.",
        "cut it from the number",
    ),
    _rule("attached-repetition", "The repetition mark ໆ is part of a word.", "make ໆ a token"),
    _rule(
        "starts-with-mark",
        "A token starts with a vowel or a mark that needs a consonant before it.",
        "move the boundary, or restore the lost consonant",
    ),
    _rule(
        "ends-in-leading-vowel",
        "A token ends in ເ, ແ, ໂ, ໃ or ໄ, which need a consonant after them.",
        "move the boundary to before the vowel",
    ),
    _rule(
        "doubled-mark",
        "A vowel or a mark is typed twice, or one letter has two vowel marks or two tone marks.",
        "delete the extra one, in every layer",
    ),
    _rule(
        "misordered-marks",
        "Marks are typed in the wrong order, such as a tone mark before its vowel.",
        "type the consonant, ຼ, the vowel mark, the tone mark, and then າ or ຳ",
    ),
    _rule("double-e", "ເ is typed twice for ແ.", "type ແ, in every layer"),
    _rule("thai-letter", "A Lao word holds a Thai letter.", "type the Lao letter, in every layer"),
    _rule(
        "html-entity",
        "An HTML entity such as `&quot;`, or a piece of one, is left in the text.",
        "write the character that it stands for, in every layer",
    ),
    _rule(
        "mixed-spelling",
        "A word spells ໜ, ໝ or the vowel of ຄຳ in this corpus's rarer way: as one character, or as two.",
        "keep to one spelling",
    ),
    _rule(
        "inconsistent-segmentation",
        "A string is segmented in another way at least as often.",
        "choose one way for the string, unless the two differ in meaning",
    ),
    _rule(
        "inconsistent-tag",
        "A word has another tag at least as often.",
        "keep the tag only if the word is used differently here",
    ),
    _rule(
        "model-segmentation",
        "With `--model-check`: a segmenter trained on the other sentences is sure of other boundaries.",
        "read the sentence; the model is often wrong about rare words and names",
    ),
    _rule(
        "model-tag",
        "With `--model-check`: a tagger trained on the other sentences is sure of another tag.",
        "read the sentence; the model is often wrong about a word's rarer uses",
    ),
)

SECOND_TIER = frozenset(
    {
        # Habits that run through a whole corpus, and call for one decision rather than for many corrections.
        "attached-repetition",
        "mixed-spelling",
        # Places that may well be right.
        "inconsistent-segmentation",
        "inconsistent-tag",
        "model-segmentation",
        "model-tag",
    }
)
"""Their findings rank below those of every other rule, which are near certain."""
