#!/usr/bin/env bash
# Installs the committed tree in every supported way, outside the checkout, and runs the main job in each.
# Needs uv. Usage: tests/check_packaging.sh OLDEST_PYTHON NEWEST_PYTHON
set -euo pipefail
oldest=$1 newest=$2
repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export HVULAO_CACHE=$scratch/cache HF_HOME=$scratch/hf

git clone --quiet "$repository" source
uv build --quiet --out-dir dist source
wheel=$(echo dist/*.whl) sdist=$(echo dist/*.tar.gz)

main_job() {
  env/bin/hvulao demo | grep --count "test: 10 rows, 10 with tags" >/dev/null
  env/bin/hvulao stats sample --figures figures >/dev/null
  env/bin/hvulao audit sample --html audit.html >/dev/null || [ -s audit.html ]
  [ "$(echo ຂ້ອຍຮັກພາສາລາວ | env/bin/hvulao segment | wc -w)" -gt 1 ]
  env/bin/python -c "import importlib.util as u, sys; sys.exit(u.find_spec('torch') is not None)"
  rm -rf figures audit.html cache
} 2>log

for installer in pip uv; do
  for source in "$wheel" "$sdist" "git+file://$scratch/source"; do
    rm -rf env
    if [ $installer = pip ]; then
      "$oldest" -m venv env && env/bin/pip install --quiet --no-compile "$source"
    else
      uv venv --quiet --python "$newest" env && uv pip install --quiet --python env "$source"
    fi
    main_job || { cat log; exit 1; }
    echo "ok: $installer, $(env/bin/python --version), ${source#"git+file://$scratch/"}"
  done
done

test_with() {
  rm -rf env
  uv venv --quiet --python "$1" env
  uv pip install --quiet --python env --resolution "$2" --editable "source[annotate,train]"
  uv pip freeze --quiet --python env --exclude-editable >chosen.txt
  uv pip install --quiet --python env --constraint chosen.txt pytest httpx hypothesis conllu mlcroissant playwright icu4py laonlp
  echo "The tests, on $(env/bin/python --version) with the $2 versions:"
  (cd source && ../env/bin/pytest --quiet --ignore tests/test_docs.py)
}

test_with "$oldest" lowest-direct
test_with "$newest" highest
