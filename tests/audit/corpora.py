"""Small corpora, written as lines of `word` or `word/TAG`."""

import json

from hvulao.corpus.loading import build_sentence


def parse(line):
    pairs = [token.rpartition("/") for token in line.split()]
    if all(word and tag.isalpha() and tag.isupper() for word, _, tag in pairs):
        return [word for word, _, _ in pairs], [tag for _, _, tag in pairs]
    return line.split(), None


def sentences(*lines, raw=None):
    parsed = enumerate(map(parse, lines), 1)
    return [
        build_sentence(f"data-{n:04}", words, raw and raw[n - 1], tags, None) for n, (words, tags) in parsed
    ]


def write(path, *lines):
    """Tagged JSON with a token on each line if `path` ends in .json, and otherwise segmented lines."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".json":
        entries = [
            ",\n".join(
                json.dumps({"word": word, "label": tag}) for word, tag in zip(*parse(line), strict=True)
            )
            for line in lines
        ]
        path.write_text("[[" + "],\n[".join(entries) + "]]\n", "utf-8")
    else:
        path.write_text("".join(" ".join(parse(line)[0]) + "\n" for line in lines), "utf-8")
    return path
