# Copy to .github/workflows/validate.yml in the repository that holds a release, and set the
# repository variable HVULAO_SOURCE to what pip should install: a wheel's URL, or git+<URL>@<tag>.
name: Validate the release

on: [push, pull_request]

permissions:
  contents: read

jobs:
  validate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "$HVULAO_SOURCE"
        env:
          HVULAO_SOURCE: ${{ vars.HVULAO_SOURCE }}
      # Make the baseline once with: hvulao-validate . --write-baseline baseline.json
      - run: hvulao-validate . --baseline baseline.json --format github
