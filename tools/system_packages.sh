# Finds and installs what the system lacks. Sourced by setup.sh.

local_prefix=${root:?}/.local

find_python() {
  local name
  for name in ${PYTHON-} python3 python3.{14,13,12,11} /usr/bin/python3; do
    "$name" -c 'import ensurepip, os, sys, sysconfig
sys.exit(sys.version_info < (3, 11) or not os.path.exists(sysconfig.get_path("include") + "/Python.h"))
' 2>/dev/null && echo "$name" && return
  done
  return 1
}

has_program() { command -v "$1" >/dev/null; }

has_header() {
  local prefix prefixes
  IFS=: read -ra prefixes <<<"${SYSTEMC_HOME-}:${CMAKE_PREFIX_PATH-}:$local_prefix/usr:/usr/local:/usr"
  for prefix in "${prefixes[@]}"; do [[ -f $prefix/include/$1 ]] && return; done
  return 1
}

# Prints the Debian packages that a group needs and the system lacks.
missing_packages() {
  case $1 in
    core)
      has_program "${CXX:-c++}" || echo g++
      has_header systemc.h || echo libsystemc-dev
      has_header openssl/evp.h || echo libssl-dev
      find_python >/dev/null || printf '%s\n' python3-dev python3-venv
      ;;
    vp)
      has_program riscv64-unknown-elf-gcc || echo gcc-riscv64-unknown-elf
      ;;
    arm) has_program arm-none-eabi-gcc || echo gcc-arm-none-eabi ;;
    rtl) has_program verilator || echo verilator ;;
    timing) has_program sta || echo opensta ;;
    dev)
      has_header gtest/gtest.h || echo libgtest-dev
      has_program arm-none-eabi-as || echo binutils-arm-none-eabi
      local program
      for program in chromium clang-format clang-tidy gdb-multiarch iverilog shellcheck; do
        has_program $program || echo $program
      done
      ;;
    full)  # only for the slow checks
      [[ -d /usr/share/qflow/tech/osu018 ]] || echo qflow-tech-osu018
      has_program qemu-system-arm || echo qemu-system-arm
      has_program qemu-system-riscv32 || echo qemu-system-misc
      has_program dtc || echo device-tree-compiler
      local triple
      for triple in arm-none-eabi riscv64-unknown-elf; do
        [[ -d /usr/lib/picolibc/$triple ]] || echo picolibc-$triple
      done
      ;;
  esac
}

# Without root, libraries that need no other package are unpacked under .local.
unpack_locally() {
  local packages=("$1") archive
  if [[ $1 == libsystemc-dev ]]; then
    mapfile -t -O 1 packages < <(apt-cache depends "$1" | awk '/Depends: libsystemc/ { print $2 }')
  fi
  mkdir -p "$local_prefix/archives"
  (cd "$local_prefix/archives" && apt-get download "${packages[@]}" &>/dev/null) || return 1
  for archive in "$local_prefix"/archives/*.deb; do dpkg -x "$archive" "$local_prefix" || return 1; done
  rm -r "$local_prefix/archives"
}

install_system_packages() {
  local group package missing left=() as_root=()
  mapfile -t missing < <(for group; do missing_packages "$group"; done)
  ((${#missing[@]})) || return 0
  has_program apt-get || fail "install what Debian calls ${missing[*]}, then run this again."

  ((EUID == 0)) || as_root=(sudo --non-interactive)
  if "${as_root[@]}" true &>/dev/null; then
    say "installing ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update &>/dev/null || true
    quietly "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" ||
      fail "apt-get could not install ${missing[*]}"
    return
  fi
  for package in "${missing[@]}"; do
    if [[ $package == libsystemc-dev || $package == libgtest-dev ]] && unpack_locally "$package"; then
      say "unpacked $package under .local"
    else
      left+=("$package")
    fi
  done
  ((${#left[@]} == 0)) || fail "some packages are missing. Run: sudo apt-get install ${left[*]}"
}
