# `./run test`: runs the checks side by side, and shows the output of those that fail.
set -euo pipefail

root=$(dirname -- "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")")
source "$root/tools/setup.sh"
cd "$root"

usual=(ruff layers clang-format mypy javascript shell model-tests python-tests clang-tidy)
mapfile -t parts < <(sed -n 's/^\([a-z]*\) = .*/\1/p' tests/parts.toml)
full=() checks=()
for word; do
  if [[ $word == --full ]]; then
    full=(--full)
  elif [[ " ${usual[*]} ${parts[*]} sanitizers " == *" $word "* ]]; then
    checks+=("$word")
  else
    fail "usage: ./run test [--full] [NAME...], where the checks are ${usual[*]}," \
      "and the parts of --full are ${parts[*]} sanitizers"
  fi
done
((${#checks[@]})) || checks=("${usual[@]}" "${full[@]/--full/sanitizers}")
is_part() { [[ " ${parts[*]} " == *" $1 "* ]]; }

# Prints the C and C++ files whose names match a pattern.
sources() { find . \( -path './.*' -o -path './build*' \) -prune -o -type f -regex "$1" -print; }

check_ruff() {
  "$venv/bin/ruff" check .
  "$venv/bin/ruff" format --check .
}

check_layers() { "$venv/bin/lint-imports" --no-cache; }

check_mypy() { "$venv/bin/mypy"; }

# The page's scripts share one scope, so they are linted as one, with the browser's names declared.
check_javascript() {
  local browser="Bokeh document history innerHeight innerWidth getSelection matchMedia"
  { echo "declare const ${browser// /, };" && cat explore/frodosim/explorer/report/script/*.js; } |
    DENO_NO_UPDATE_CHECK=1 NO_COLOR=1 "$venv/bin/deno" lint --rules-include=eqeqeq,no-undef -
}

check_shell() { shellcheck --shell=bash --external-sources run .ci/run tools/*.sh; }

check_clang-format() { sources '.*\.[ch]\(pp\)?' | xargs clang-format --dry-run --Werror; }

# The build's own units, most of which join a folder's files so that SystemC is parsed once.
tidy_cpp() {
  sed -n 's/^  "file": "\(.*\)",\?$/\1/p' "$build/compile_commands.json" |
    xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build"
}

tidy_c() {
  local target=(--target=riscv32 -march=rv32im -ffreestanding -std=c11 -Ifirmware/{board,driver,kem,soft})
  sources './\(examples\|firmware\)/.*\.c' | xargs -I{} clang-tidy --quiet {} -- "${target[@]}"
}

tidy() {
  local status=0
  { tidy_cpp || status=1; tidy_c || status=1; } > >(sed '/ warnings\? generated\.$/d') 2>&1
  return $status
}

check_clang-tidy() {
  is_current "$build/tidy.stamp" .clang-tidy tools examples firmware model pybind tests/model ||
    stamped "$build/tidy.stamp" tidy
}

check_model-tests() {
  (lock && compile "$build")
  ctest --test-dir "$build" --output-on-failure --no-tests=error
}

python_tests() { "$venv/bin/pytest" -q -n "$(nproc)" --dist loadgroup "$@"; }

# The quick tests go to the workers by whole files, so that no fixture or RTL is built twice.
check_python-tests() {
  if ((${#full[@]})); then python_tests --full; else python_tests --dist loadfile --no-loadscope-reorder; fi
}

check_sanitizers() {
  local flags="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
  configure "$build/sanitized" -DCMAKE_BUILD_TYPE=None "-DCMAKE_CXX_FLAGS=$flags" \
    "-DCMAKE_C_FLAGS=$flags"
  compile "$build/sanitized"
  ctest --test-dir "$build/sanitized" --output-on-failure --no-tests=error
}

# On a new machine, the other tools download while the model builds.
(lock && install_groups core)
groups=(vp rtl dev)
for name in "${full[@]}" "${checks[@]}"; do
  if [[ $name == --full ]] || is_part "$name"; then groups=(vp rtl dev arm synth route timing full); fi
done
install_system_packages "${groups[@]}" &
tools_installing=$!
set_up core
wait $tools_installing
set_up core "${groups[@]}"
(lock && configure_with_python ON)

logs=$build/logs
mkdir -p "$logs"
say "checking, with logs in build/logs"

# Each check has a process group of its own, so that Ctrl-C can end all that it started.
set -m
jobs_started=()
trap 'kill -- "${jobs_started[@]/#/-}" 2>/dev/null; exit 130' INT TERM HUP
for check in "${checks[@]}"; do
  (
    set +m
    trap 'printf "%-14s%-8s%4d s\n" $check $verdict $SECONDS >&3' EXIT
    SECONDS=0 verdict=FAILED
    if is_part "$check"; then python_tests "--part=$check"; else "check_$check"; fi
    verdict=passed
  ) </dev/null 3>&1 &>"$logs/$check.log" &
  jobs_started+=($!)
done
set +m

failed=()
for i in "${!checks[@]}"; do wait "${jobs_started[i]}" || failed+=("${checks[i]}"); done
for check in "${failed[@]}"; do printf '\n── %s ──\n' "$check" && cat "$logs/$check.log"; done
echo
for check in "${checks[@]}"; do
  if [[ $check == python-tests ]] || is_part "$check"; then
    grep -E '^(SKIPPED|Not run)' "$logs/$check.log" || true
    tail -n 1 "$logs/$check.log"
  fi
done
((${#failed[@]} == 0)) || { say "failed: ${failed[*]}" && exit 1; }
echo "All checks passed."
