"""Plant faults in a real release, and count how many the audit finds and how high it ranks them.

python -m benchmarks.audit_recall RELEASE [--model-check]
"""

import argparse
import random
import re
import unicodedata
from collections import defaultdict

from hvulao.audit.checks import ranked_suspects
from hvulao.corpus.loading import build_sentence, load_corpus
from hvulao.corpus.locate import find_release
from hvulao.corpus.tagset import TAGS
from hvulao.lao.clusters import cluster_starts

TOP = 100
DRAWS = 500_000
SEGMENTATION = ("conflicting-segmentation", "inconsistent-segmentation")
TAGGING = ("conflicting-tag", "inconsistent-tag")
MODELS = {SEGMENTATION: "model-segmentation", TAGGING: "model-tag"}
LAO = "[\u0e81-\u0ecd\u0edc\u0edd]+"
ADDRESSES = [
    "https://example.org/news?id=12",
    "www.example.com",
    "example.org",
    "info@example.com",
    "#VisitLaos",
    "@lao_news",
]


# A planter takes a word, the next word and a generator. It gives how many tokens to replace and with what,
# or None where it does not apply. None of them uses the audit's own patterns.


def cut_at_separators(pattern):
    return lambda word, _next, _random: re.fullmatch(pattern, word) and (1, re.findall(r"\w+|\W", word))


def cut_anywhere(pattern):
    def plant(word, _next, generator):
        if re.fullmatch(pattern, word):
            at = generator.randrange(1, len(word))
            return 1, [word[:at], word[at:]]
        return None

    return plant


def cut_address(word, _next, generator):
    return 1, [word, "(", *re.findall(r"\w+|\W", generator.choice(ADDRESSES)), ")"]


def join(first, second):
    return lambda word, after, _random: (
        re.fullmatch(first, word) and re.fullmatch(second, after) and (2, [word + after])
    )


def retype(pattern, replacement):
    def plant(word, _next, generator):
        if places := list(re.finditer(pattern, word)):
            place = generator.choice(places)
            typed = replacement(place[0]) if callable(replacement) else place.expand(replacement)
            changed = unicodedata.normalize("NFC", word[: place.start()] + typed + word[place.end() :])
            return changed != word and (1, changed.split())
        return None

    return plant


def split_word(word, _next, generator):
    if re.fullmatch(LAO, word) and (cuts := cluster_starts(word)[1:]):
        at = generator.choice(cuts)
        return 1, [word[:at], word[at:]]
    return None


def new_tag(pattern):
    return lambda word, _next, _random: re.fullmatch(pattern, word) and (1, [word])


PLANTERS = {
    "number cut at its separators": (["cut-number"], cut_at_separators(r"\d+([.,/:]\d+)+")),
    "address cut at its punctuation": (["cut-address"], cut_address),
    "Latin word cut at its hyphens": (["cut-latin-run"], cut_at_separators(r"[A-Za-z]+(-[A-Za-z0-9]+)+")),
    "Latin word cut anywhere": (["cut-latin-run"], cut_anywhere("[A-Za-z]{3,}")),
    "punctuation joined to a word": (["attached-punctuation"], join(LAO, r'[,.:;?!)"”]')),
    "word joined to a number": (["attached-unit"], join(r"\d[\d.,]*", f"{LAO}|%")),
    "ໆ added to a word": (["attached-repetition"], retype(f"^{LAO}$", r"\g<0>ໆ")),
    "cut before a mark": (["starts-with-mark"], retype("(?<=.)[\u0eb0-\u0ebc\u0ec8-\u0ecd]", r" \g<0>")),
    "cut after a leading vowel": (["ends-in-leading-vowel"], retype("[ເ-ໄ](?=.)", r"\g<0> ")),
    "mark typed twice": (["doubled-mark"], retype("[\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ecd]", r"\g<0>\g<0>")),
    "tone and vowel swapped": (
        ["misordered-marks"],
        retype("[\u0eb1\u0eb4-\u0ebb\u0ecd][\u0ec8-\u0ecb]|[\u0ec8-\u0ecb][າຳ]", lambda pair: pair[::-1]),
    ),
    "ເເ for ແ": (["double-e"], retype("ແ", "ເເ")),
    "Thai twin of a letter": (["thai-letter"], retype("[ກຂຄຈດຕທນມລວອາເໃ]", lambda c: chr(ord(c) - 0x80))),
    "quotation mark as an entity": (["html-entity"], retype('^"$', "& quot ;")),
    "two-character spelling": (
        ["mixed-spelling"],
        retype("[ຳໜໝ]", lambda c: unicodedata.normalize("NFKC", c)),
    ),
    "word cut between clusters": (SEGMENTATION, split_word),
    "two words joined": (SEGMENTATION, join(LAO, LAO)),
    "other tag on punctuation or a number": (["contradicting-tag"], new_tag(r"[,.:;?()]|\d+")),
    "other tag on a word": (TAGGING, new_tag(LAO)),
}


def plant(sentences, each, generator):
    """A copy with `each` faults of every kind, one to a sentence, and their kinds and places."""
    sentences, planted = list(sentences), {}
    for kind, (_, planter) in PLANTERS.items():
        wanted = len(planted) + each
        for _ in range(DRAWS):
            number = generator.randrange(len(sentences))
            sentence = sentences[number]
            # Drawing from a fixed range makes every token of the corpus about equally likely.
            start, tokens = generator.randrange(60), (*sentence.tokens, "")
            if (
                number in planted
                or start >= len(sentence.tokens)
                or ("tag" in kind and not sentence.pos_tags)
            ):
                continue
            if change := planter(tokens[start], tokens[start + 1], generator):
                sentences[number] = changed(sentence, start, *change, "tag" in kind, generator)
                planted[number] = (kind, start, start + len(change[1]))
            if len(planted) == wanted:
                break
    return sentences, planted


def changed(sentence, start, replaced, words, retag, generator):
    end, text, tags = start + replaced, sentence.text, sentence.pos_tags
    if "".join(words) != "".join(sentence.tokens[start:end]):
        text = text[: sentence.spans[start][0]] + "".join(words) + text[sentence.spans[end - 1][1] :]
    if tags:
        tag = generator.choice([tag for tag in TAGS if tag != tags[start]]) if retag else tags[start]
        tags = [*tags[:start], *[tag] * len(words), *tags[end:]]
    tokens = [*sentence.tokens[:start], *words, *sentence.tokens[end:]]
    return build_sentence(sentence.id, tokens, unicodedata.normalize("NFC", text), tags, None)


def identity(sentences, suspect):
    number, fault, *_ = suspect
    return number, fault.rule, sentences[number].tokens[fault.start : fault.end]


def outcomes(sentences, planted, known, model_check):
    """For each planted fault, its kind and its findings: their rule, rank, and rank among the new."""
    hits, new = {number: [] for number in planted}, 0
    for rank, suspect in enumerate(ranked_suspects(sentences, model_check=model_check), 1):
        number, fault, *_ = suspect
        if identity(sentences, suspect) not in known:
            new += 1
            if number in planted:
                kind, start, end = planted[number]
                rules = PLANTERS[kind][0]
                if (
                    fault.start < end
                    and start < fault.end
                    and fault.rule in [*rules, MODELS.get(tuple(rules))]
                ):
                    hits[number].append((fault.rule, rank, new))
    return [(planted[number][0], found) for number, found in hits.items()]


def columns(faults, model_check):
    def share(test):
        return f"{sum(any(test(*hit) for hit in hits) for hits in faults) / len(faults):.0%}"

    yield "Planted", len(faults)
    yield "Found", share(lambda rule, rank, new: rule not in MODELS.values())
    if model_check:
        yield "By a model", share(lambda rule, rank, new: rule in MODELS.values())
        yield "By either", share(lambda rule, rank, new: True)
    else:
        yield f"In the top {TOP}", share(lambda rule, rank, new: rank <= TOP)
        yield f"In the top {TOP} past a baseline", share(lambda rule, rank, new: new <= TOP)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release")
    parser.add_argument("--model-check", action="store_true")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--each", type=int, default=5, help="faults of each kind in a round")
    options = parser.parse_args()
    corpus = load_corpus(find_release(options.release))
    sentences = [sentence for rows in corpus.splits.values() for sentence in rows]
    known = {identity(sentences, suspect) for suspect in ranked_suspects(sentences)}

    results = defaultdict(list)
    for seed in range(options.rounds):
        faulty, planted = plant(sentences, options.each, random.Random(seed))
        for kind, hits in outcomes(faulty, planted, known, options.model_check):
            results[kind].append(hits)
    results["all"] = [hits for faults in results.values() for hits in faults]

    for number, (kind, faults) in enumerate(results.items()):
        row = dict(columns(faults, options.model_check))
        if not number:
            print(f"| Planted fault | Rules | {' | '.join(row)} |\n|---|---|{'---:|' * len(row)}")
        rules = ", ".join(f"`{rule}`" for rule in PLANTERS.get(kind, [[]])[0])
        print(f"| {kind} | {rules} | {' | '.join(map(str, row.values()))} |")


if __name__ == "__main__":
    main()
