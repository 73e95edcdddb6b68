# Brings .venv and build/ up to date. Sourced, with $root set to the checkout.
# A group is the tools for one job: system_packages.sh lists them.

source "${root:?}/tools/system_packages.sh"

venv=$root/.venv
build=$root/build
export PATH=$PATH:$venv/bin

say() { echo "run: $*" >&2; }
fail() { say "$@" && exit 2; }

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || { echo "$output" >&2 && return 1; }
}

# Whether a stamp was left in this very folder, after the last change to any of the given paths.
is_current() {
  local stamp=$1 && shift
  [[ -f $stamp && $(<"$stamp") == "$root" ]] &&
    [[ -z $(cd "$root" && find "$@" -newer "$stamp" -print -quit 2>/dev/null) ]]
}

# Runs a step and leaves its stamp, dated from the start so that an edit made meanwhile counts.
stamped() {
  local stamp=$1 && shift
  echo "$root" >"$stamp.new"
  "$@"
  mv "$stamp.new" "$stamp"
}

group_is_current() {
  [[ -x $venv/bin/python ]] && is_current "$venv/$1.stamp" pyproject.toml tools
}

extension_is_current() {
  compgen -G "$root/explore/frodosim/_core.*.so" >/dev/null &&
    is_current "$build/core.stamp" CMakeLists.txt cmake model pybind rtl/vp "$venv/pyvenv.cfg"
}

firmware_is_current() { is_current "$build/firmware.stamp" firmware "$venv"/{vp,arm}.stamp; }

make_venv() {
  [[ -x $venv/bin/python ]] && is_current "$venv/venv.stamp" "$venv/pyvenv.cfg" && return
  local python
  python=$(find_python) || fail "frodosim needs Python 3.11 or later, with its headers and venv."
  say "making .venv"
  rm -rf "$build/CMakeCache.txt" "$root"/explore/frodosim/_core.*.so
  quietly "$python" -m venv --clear "$venv" || fail "could not make .venv"
  # The package runs in place, so an edit to its Python needs no build.
  echo "$root/explore" >"$("$venv/bin/python" -c \
    'import sysconfig; print(sysconfig.get_path("purelib"))')/frodosim.pth"
  # shellcheck disable=SC2016  # the launcher expands them
  printf '#!/bin/sh\nexec "$(dirname "$(readlink -f "$0")")/python" -P -m frodosim "$@"\n' \
    >"$venv/bin/frodosim"
  chmod +x "$venv/bin/frodosim"
  # uv installs many times faster, but would pass over an index that pip is set up to use.
  if [[ $("$venv/bin/python" -m pip config list) != *index* ]]; then
    "$venv/bin/python" -m pip install --quiet uv &>/dev/null || true
  fi
  echo "$root" >"$venv/venv.stamp"
}

install_python_packages() {
  local listed wanted
  listed=$("$venv/bin/python" - "$root/pyproject.toml" "$1" <<'PYTHON'
import sys, tomllib
with open(sys.argv[1], "rb") as file:
    toml = tomllib.load(file)
extras = toml["project"]["optional-dependencies"]
print(*{
    "core": toml["project"]["dependencies"] + toml["build-system"]["requires"],
    "vp": extras["vp"],
    "synth": extras["synth"],
    "route": extras["route"],
    "dev": toml["dependency-groups"]["dev"] + extras["dask"],
    "full": toml["dependency-groups"]["full"],
}.get(sys.argv[2], []), sep="\n")
PYTHON
  )
  [[ -n $listed ]] || return 0
  mapfile -t wanted <<<"$listed"
  command -v cmake >/dev/null || wanted+=(cmake)
  command -v ninja >/dev/null || wanted+=(ninja)
  say "installing Python packages ($1)"
  UV_SYSTEM_CERTS=1 "$venv/bin/uv" pip install --python "$venv/bin/python" "${wanted[@]}" &>/dev/null ||
    quietly "$venv/bin/python" -m pip install "${wanted[@]}" || fail "could not install ${wanted[*]}"
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1 options=(-G Ninja "-DCMAKE_PREFIX_PATH=$local_prefix/usr") && shift
  if command -v ccache >/dev/null; then
    options+=(-DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  fi
  # A cache from another place or another generator cannot be reused.
  if ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt" ||
    [[ ! -f $folder/build.ninja ]]; then
    rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
  fi
  quietly cmake -S "$root" -B "$folder" "${options[@]}" "$@" || fail "CMake could not configure"
}

# compile FOLDER [CMAKE_BUILD_OPTION...]
compile() {
  local command=(cmake --build "$@" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}")
  [[ -t 2 ]] || command=(quietly "${command[@]}")
  CCACHE_BASEDIR=$root "${command[@]}" >&2 || fail "the build failed"
}

# configure_with_python ON|OFF: whether the C++ tests are part of the build.
configure_with_python() {
  configure "$build" -DFRODOSIM_PYTHON=ON "-DFRODOSIM_TESTS=$1" \
    "-DPython_EXECUTABLE=$venv/bin/python" \
    "-Dpybind11_DIR=$("$venv/bin/python" -c 'import pybind11; print(pybind11.get_cmake_dir())')"
}

build_extension() {
  say "building the model"
  local tests=OFF built
  [[ -f $venv/dev.stamp ]] && tests=ON
  configure_with_python $tests
  compile "$build" --target _core
  built=_core$("$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_config_var("EXT_SUFFIX"))')
  # Renamed into place, since overwriting a loaded library crashes the processes that use it.
  cp "$build/pybind/$built" "$build/$built"
  mv "$build/$built" "$root/explore/frodosim/$built"
}

build_firmware() {
  say "building the firmware"
  quietly cmake "$build" || fail "CMake could not configure"  # the cross compiler may be new
  compile "$build" --target firmware
}

# Holds the checkout's lock until the enclosing subshell ends.
lock() {
  exec 9<"$root/run"
  flock --nonblock 9 || { say "waiting for another run to finish setting up" && flock 9; }
}

install_groups() {
  local group stale=()
  for group; do group_is_current "$group" || stale+=("$group"); done
  ((${#stale[@]})) || return 0
  install_system_packages "${stale[@]}"
  make_venv
  for group; do
    group_is_current "$group" || stamped "$venv/$group.stamp" install_python_packages "$group"
  done
}

# set_up GROUP...: leaves standard input and output to the command that follows.
set_up() {
  local group current=true
  for group; do group_is_current "$group" || current=false; done
  [[ " $* " != *" vp "* ]] || firmware_is_current || current=false
  $current && extension_is_current && return
  [[ -w $root ]] || fail "$root needs setting up, but is not writable. Clone it, or pip install it."
  (
    lock
    install_groups "$@"
    mkdir -p "$build"
    extension_is_current || stamped "$build/core.stamp" build_extension
    [[ " $* " != *" vp "* ]] || firmware_is_current || stamped "$build/firmware.stamp" build_firmware
  ) </dev/null >&2
}
