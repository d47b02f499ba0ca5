"""The share of each rule's findings that are right, from a seeded sample of the real release.

python -m benchmarks.audit_precision RELEASE [--model-check] [--show]

The verdicts in audit_verdicts.tsv are model-labelled: a language model read each finding in its sentence.
`here` means that this place needs a change; `either` that the two analyses should be the same, but the other
one is wrong or either would do; and `no` that nothing needs to change. --show prints the sample for reading.
"""

import argparse
import csv
import random
from collections import Counter
from pathlib import Path

from hvulao.audit.auditing import audit

SAMPLE = 20
VERDICTS = Path(__file__).with_name("audit_verdicts.tsv")


def sample(report, rule):
    findings = [finding for finding in report.findings if finding.rule == rule]
    findings.sort(key=lambda finding: (finding.sentence_id, finding.token, finding.message))
    return random.Random(rule).sample(findings, min(SAMPLE, len(findings)))


def in_context(report, finding):
    number, fault, *_ = finding.suspect
    tokens = report.sentences[number].tokens
    before, after = tokens[max(fault.start - 4, 0) : fault.start], tokens[fault.end : fault.end + 4]
    words = " ".join([*before, "⟦", *tokens[fault.start : fault.end], "⟧", *after])
    return f"{words}\t{finding.found if fault.is_about_tag else ''} → {finding.expected or ''}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("release")
    parser.add_argument("--model-check", action="store_true")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    report = audit(options.release, model_check=options.model_check)
    if options.show:
        for finding in (finding for rule in report.counts for finding in sample(report, rule)):
            print(finding.rule, finding.sentence_id, finding.token, in_context(report, finding), sep="\t")
        return

    with VERDICTS.open(encoding="utf-8") as stream:
        verdicts = [(tuple(place), verdict) for *place, verdict in csv.reader(stream, delimiter="\t")]
    print("| Rule | Train | Test | Read | Wrong here | Wrong here or there |\n|---|---:|---:|---:|---:|---:|")
    for rule in report.counts:
        splits = Counter(finding.split for finding in report.findings if finding.rule == rule)
        # A verdict counts while its finding is still made, so a retuned model does not void the rest.
        places = {(rule, f.sentence_id, str(f.token)) for f in report.findings if f.rule == rule}
        read = Counter(verdict for place, verdict in verdicts if place in places)
        figures = (
            splits["train"],
            splits["test"],
            read.total(),
            read["here"],
            read["here"] + read["either"],
        )
        print(f"| `{rule}` | {' | '.join(f'{figure:,}' for figure in figures)} |")


if __name__ == "__main__":
    main()
